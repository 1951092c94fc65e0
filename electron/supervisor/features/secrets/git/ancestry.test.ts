import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { systemClock as clock } from '../../../base/runtime/clock';
import { createScratch } from '../../../testing/scratch';
import { descendsFrom } from './ancestry';

test.for(['sha1', 'sha256'])('descent is proved by %s hashes, through merges', async (format) => {
  const { workspace, env, remove } = createScratch();
  onTestFinished(remove);
  const sh = (script: string) =>
    execFileSync('bash', ['-ec', script], { cwd: workspace, env, encoding: 'utf8' }).trim();
  sh(`git init -q --object-format=${format}
    git config user.name Mé; git config user.email me@example.test`);
  const tree = sh('git write-tree');
  const commit = (message: string, ...parents: string[]) =>
    sh(`git commit-tree ${tree} -m ${message} ${parents.map((id) => `-p ${id}`).join(' ')}`);
  const descends = (id: string, from: string) => descendsFrom(id, from, workspace, { env, clock });
  const served = commit('served');
  const child = commit('child', served);
  const unrelated = commit('unrelated');
  const rewritten = commit('rewritten', unrelated);
  expect(await descends(commit('merge', rewritten, child), served)).toBe(true);
  expect(await descends(served, child)).toBe(false);
  expect(await descends(rewritten, served)).toBe(false);
  expect(await descends(child, 'f'.repeat(served.length))).toBe(false);

  const fileOf = (id: string) => `.git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  sh(`cp -f ${fileOf(child)} ${fileOf(unrelated)}`);
  expect(sh(`git merge-base --is-ancestor ${served} ${rewritten} && echo misled`)).toBe('misled');
  expect(await descends(rewritten, served)).toBe(false);
});
