import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scratch } from '../../../testing/scratch';

/** Makes the scratch workspace a repository with one commit, and gives a way to run scripts there. */
export function makeRepository({ workspace, home, env }: Scratch) {
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const run = (script: string, cwd = workspace) =>
    execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe' }).toString();
  run(
    'git init -q; git symbolic-ref HEAD refs/heads/main; echo one > file; git add .; git commit -qm Start',
  );
  return run;
}

/** An environment whose only client is a stand-in named `claude`. */
export function withStandInClient({ root, env }: Scratch) {
  const bin = join(root, 'bin');
  mkdirSync(bin, { recursive: true });
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${join(__dirname, 'stand-in-client.mjs')}' "$@"\n`;
  writeFileSync(join(bin, 'claude'), script, { mode: 0o755 });
  return { ...env, PATH: `${bin}:/usr/bin:/bin` };
}
