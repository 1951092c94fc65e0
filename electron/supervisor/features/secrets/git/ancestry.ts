import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { MIB } from '@shared/limits';
import { HELPER_TIMEOUT_MS, type Outside } from '../outside-program';
import { repositoryQuery } from './repository-query';

/** Room for some hundred thousand commits. */
const MAX_ANSWER_BYTES = 128 * MIB;
const SHA1_DIGITS = 40;
const BATCH_HEADER = /^([\da-f]+) commit (\d+)$/;
const PARENT_LINES = /^tree [\da-f]+\n((?:parent [\da-f]+\n)*)/;

/** What git prints, or nothing where it fails. */
function ask(
  folder: string,
  question: string[],
  outside: Outside,
  input?: Buffer,
): Promise<Buffer> {
  const { args, env } = repositoryQuery(folder, question, outside.env);
  const limits = { timeout: HELPER_TIMEOUT_MS, maxBuffer: MAX_ANSWER_BYTES };
  const options = { ...limits, cwd: '/', env, signal: outside.signal, encoding: 'buffer' } as const;
  return new Promise((resolve) => {
    const child = execFile('git', args, options, (error, stdout) =>
      resolve(error ? Buffer.alloc(0) : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

function hashesTo(id: string, commit: Buffer): boolean {
  const hash = createHash(id.length === SHA1_DIGITS ? 'sha1' : 'sha256');
  return hash.update(`commit ${commit.length}\0`).update(commit).digest('hex') === id;
}

/** The parents of each commit in the output of `cat-file --batch` whose content fits its id. */
function verifiedParents(batch: Buffer): Map<string, string[]> {
  const parents = new Map<string, string[]>();
  for (let at = 0; at < batch.length; ) {
    const start = batch.indexOf('\n', at) + 1;
    const [, id, size] = BATCH_HEADER.exec(batch.toString('latin1', at, start - 1)) ?? [];
    if (id === undefined) break;
    const commit = batch.subarray(start, start + Number(size));
    const lines = PARENT_LINES.exec(commit.toString('latin1'))?.[1] ?? '';
    if (hashesTo(id, commit)) parents.set(id, lines.match(/[\da-f]{40,}/g) ?? []);
    at = start + commit.length + 1;
  }
  return parents;
}

/**
 * Whether `commit` descends from `ancestor`. Git believes what a repository's files say of a
 * commit, and a command can write those, so each commit on the way is hashed here.
 */
export async function descendsFrom(
  commit: string,
  ancestor: string,
  folder: string,
  outside: Outside,
): Promise<boolean> {
  const range = `${ancestor}..${commit}`;
  const between = await ask(folder, ['rev-list', '--ancestry-path', range, '--'], outside);
  const parents = verifiedParents(await ask(folder, ['cat-file', '--batch'], outside, between));
  const reached = new Set([commit]);
  for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
  return reached.has(ancestor);
}
