import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import type { LoopbackAddress } from '../../base/process/launch-spec';
import type { Endpoint } from './loopback-sockets';

/** A row of the kernel's table whose state is LISTEN, with its local address and port. */
const LISTENING_ROW = /^ *\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A /gm;

/** The kernel prints an address as 32-bit words in the machine's own byte order. */
function decodeAddress(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  if (bytes.length === 4) return bytes.join('.');
  return bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
}

/** Reading a table walks every bucket of the machine's, for milliseconds. Its count costs nothing. */
async function readTable(pid: number, family: '' | '6'): Promise<string> {
  try {
    const counts = readFileSync(`/proc/${pid}/net/sockstat${family}`, 'utf8');
    if (/^TCP6?: inuse 0\b/m.test(counts)) return '';
    return await readFile(`/proc/${pid}/net/tcp${family}`, 'utf8');
  } catch {
    // The loopback has ended, or the kernel has no IPv6.
    return '';
  }
}

/** The TCP ports on which anything in a loopback listens, each once. */
export async function listeningPorts({ pid }: LoopbackAddress): Promise<Endpoint[]> {
  const tables = await Promise.all([readTable(pid, '6'), readTable(pid, '')]);
  const endpoints = new Map<number, Endpoint>();
  for (const [, address = '', hexPort = ''] of tables.join('').matchAll(LISTENING_ROW)) {
    const port = Number.parseInt(hexPort, 16);
    endpoints.set(port, { address: decodeAddress(address), port });
  }
  return [...endpoints.values()];
}
