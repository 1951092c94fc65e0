import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { condaTool, npmTool } from '../../../../build/testing/tools';
import { createTwins, runAnswering } from './testing/twins';

const SLOW = { timeout: 400_000 };

test("husky's prepare script sets up its hooks after a card", SLOW, async () => {
  const { bin } = await npmTool('husky', '9.1.7');
  const { both, rig } = await createTwins(
    `echo '{"name":"shop","scripts":{"prepare":"husky"}}' >package.json
    mkdir .husky; echo 'echo checked' >.husky/pre-commit; git add .; git commit -qm husky`,
    { tools: [bin] },
  );
  const install = 'npm install --offline --no-audit --no-package-lock';
  const { cards } = await both(install);
  expect(cards).toMatchObject([
    { kind: 'grant' },
    { diff: expect.stringContaining('hooksPath = .husky/_') },
  ]);
  expect((await both(install)).kinds).toEqual([]);
  expect((await runAnswering(rig, 'git commit --allow-empty -m x')).result.output).toContain(
    'checked',
  );
});

test('pre-commit installs its hook after a card', SLOW, async () => {
  const tools = [await condaTool('pre-commit', '4.7.0')];
  const { both, rig } = await createTwins('', { tools });
  const denied = await runAnswering(rig, 'pre-commit install', { allows: () => false });
  expect(denied.result.text).toContain('are as they were before this command');
  expect(existsSync(join(rig.scratch.workspace, '.git/hooks/pre-commit'))).toBe(false);
  const { cards } = await both('pre-commit install');
  expect(cards).toMatchObject([{ diff: expect.stringContaining('hook-impl') }]);
});

test('status and diff work on a changed LFS file, with no card', SLOW, async () => {
  const tools = [await condaTool('git-lfs', '3')];
  const { both } = await createTwins(
    `git lfs install; git lfs track '*.bin'; echo old >one.bin; echo same >two.bin
    git add .; git commit -qm large; echo new >one.bin; touch two.bin`,
    { tools },
  );
  for (const command of ['git status --short', 'git diff', 'git archive HEAD one.bin | tar xO']) {
    const { result, expected, kinds } = await both(command);
    expect({ output: result.output, kinds }).toEqual({ output: expected, kinds: [] });
  }
});
