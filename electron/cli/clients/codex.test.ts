import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../supervisor/testing/scratch';
import { codex } from './codex';

const plan = (args: string[]) => () => codex.plan({ args, bridge: ['bridge'], bridgeEnv: {} });

test.for([
  '--enable shell_tool',
  'exec --enable=shell_tool',
  'resume -c features.shell_tool=true',
  '--config=features.shell_tool=true',
])('"%s" is refused, as it would turn the shell back on', (line) => {
  expect(plan(line.split(' '))).toThrow('own shell back on');
});

test('other features pass, and so does a prompt that names the shell', () => {
  expect(plan(['--enable', 'other', '--', '--enable=shell_tool'])).not.toThrow();
});

test('a wake-up that could not be queued is tried again, and is queued once', async () => {
  const { root, remove } = createScratch();
  const script = `cd '${root}'; [ -e failed ] || { touch failed; exit 1; }; echo "$@" >> queued`;
  writeFileSync(join(root, 'codex'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${root}${delimiter}${process.env.PATH}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    remove();
  });
  await codex.wake('talk', 'Mail');
  expect(readFileSync(join(root, 'queued'), 'utf8')).toBe('queue --thread=talk --message=Mail\n');
});
