import type { RequestListener } from 'node:http';
import { Readable } from 'node:stream';
import { MIB } from '@shared/limits';
import type { Agent } from '../testing/agent';
import type { Deck } from '../testing/deck';

export const DOWNLOAD_MIB = 256;
export const ADDRESS = '127.0.0.2';
const BLOCK = Buffer.alloc(MIB, 'x');

export const serveDownload: RequestListener = (_request, response) => {
  response.setHeader('content-length', DOWNLOAD_MIB * MIB);
  Readable.from(Array(DOWNLOAD_MIB).fill(BLOCK)).pipe(response);
};

/** In MB/s, by curl's own clock, to a file. */
export async function download(deck: Deck, agent: Agent, target: string, permissions: object) {
  const curl = `curl -fsS --cacert "\${SSL_CERT_FILE:-${ADDRESS}.pem}" -o download -w '%{speed_download}' ${target}`;
  const call = agent.bash(`${curl} && rm download`, { ...permissions, yield_time_ms: 30_000 });
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id });
  const { exit_code, output, text } = await call;
  if (exit_code !== 0) throw new Error(text);
  return Number(output) / 1e6;
}
