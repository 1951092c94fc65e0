import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import type { SecretGrantOf } from '@shared/secret-grant';
import { type Outside, type ProgramResult, runOutside } from '../outside-program';
import type { Provision, ProvisionContext } from '../provision';
import { Refusal } from '../use-log';
import { relayService, writeRelayScript } from './relay-call';
import { frame, RELAY_DESTINATIONS } from './relay-protocol';
import { userSetting } from './user-settings';

const MAX_OBJECT_BYTES = MIB;
const ID = '(?:[\\da-f]{40}|[\\da-f]{64})';
const PERSON = '[^\\n<>]*<[^\\n<>]*> \\d+ [+-]\\d{4}\\n';
const OBJECTS = {
  commit: new RegExp(`^tree ${ID}\\n(?:parent ${ID}\\n)*author ${PERSON}committer ${PERSON}`),
  tag: new RegExp(
    `^object ${ID}\\ntype (?:commit|tree|blob|tag)\\ntag [^\\n]+\\ntagger ${PERSON}\\n`,
  ),
};
/** Git lets `user.signingKey` hold a public key itself, whose private half an agent has. */
export const LITERAL_SSH_KEY = /^(?:key::|(?=ssh-))/;

type Signing = SecretGrantOf<'sign'>;

async function readObject(socket: Socket): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_OBJECT_BYTES) throw new Refusal('The object is over 1 MiB.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function signWithGpg(key: string, object: Buffer, outside: Outside): Promise<ProgramResult> {
  const program =
    (await userSetting('gpg.openpgp.program', outside)) ??
    (await userSetting('gpg.program', outside));
  return runOutside('GnuPG', [program ?? 'gpg', '--status-fd=2', '-bsau', key], outside, object);
}

async function signWithSsh(key: string, object: Buffer, outside: Outside): Promise<ProgramResult> {
  const program = (await userSetting('gpg.ssh.program', outside)) ?? 'ssh-keygen';
  const sign = (file: string): Promise<ProgramResult> =>
    runOutside('ssh-keygen', [program, '-Y', 'sign', '-n', 'git', '-f', file], outside, object);
  if (!LITERAL_SSH_KEY.test(key)) return sign(key);
  const folder = await mkdtemp(join(tmpdir(), 'watchdeck-key-'));
  try {
    await writeFile(join(folder, 'key.pub'), key.replace(LITERAL_SSH_KEY, ''));
    return await sign(join(folder, 'key.pub'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Signs commits and tags outside the sandbox, with the key that the card named, and nothing else. */
export function provideSigner(grants: readonly Signing[], context: ProvisionContext): Provision {
  const serve = relayService('Signing', context, async ({ args: [format] }, socket) => {
    const grant = grants.find((each) => each.format === format);
    if (grant === undefined) throw new Refusal('No key of that format was granted.');
    const object = await readObject(socket);
    const text = object.toString('latin1');
    const [kind] = Object.entries(OBJECTS).find(([, shape]) => shape.test(text)) ?? [];
    if (kind === undefined) throw new Refusal('Only commits and tags are signed.');
    context.log.used(`Used the key ${grant.key} to sign a ${kind}.`);
    const sign = grant.format === 'ssh' ? signWithSsh : signWithGpg;
    const { code, stdout, stderr } = await sign(grant.key, object, context.outside);
    socket.write(frame('stdout', Buffer.from(stdout)));
    socket.write(frame('stderr', Buffer.from(stderr)));
    return code ?? 1;
  });
  return {
    gitConfig: [
      ['gpg.openpgp.program', writeRelayScript('gpg', context)],
      ['gpg.ssh.program', writeRelayScript('ssh-keygen', context)],
    ],
    services: [[RELAY_DESTINATIONS.sign, serve]],
  };
}
