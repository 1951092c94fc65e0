import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTwins, runAnswering } from './testing/twins';

const SLOW = { timeout: 90_000 };

test('a key that runs a program takes effect only when its card is allowed', SLOW, async () => {
  const { both, rig, host } = await createTwins();
  const before = await host('cat .git/config');
  const allows = async () => (await host('cat .git/config')) !== before;
  const denied = await runAnswering(rig, 'git config core.sshCommand ./x', { allows });
  expect(denied.cards[1]).toMatchObject({ diff: expect.stringContaining('+\tsshCommand = ./x') });
  expect(denied.result.text).toContain('core.sshcommand = ./x. The operator denied it.');
  expect(await host('cat .git/config; ls .git | grep lock || true')).toBe(before);
  expect((await both('git config core.sshCommand ./x')).kinds).toEqual(['git_change']);
  expect((await both('git config user.name Other')).kinds).toEqual([]);
});

test('the mount stays the boundary', SLOW, async () => {
  const { rig, host } = await createTwins('printf "[a]\\nb = c\\n" >~/private');
  const before = await host('cat .git/config');
  const rename = `python3 -c "import os; os.rename('.git/config.lock', '.git/config')"`;
  const { result } = await runAnswering(
    rig,
    `git add .; echo x >>.git/config; cp a .git/new; mv .git/new .git/config
    ln -s ~/private .git/config.lock; ${rename}; rm .git/config.lock
    mkfifo .git/config.lock; ${rename}; rm .git/config.lock`,
  );
  expect(result.text).toContain('not a plain file');
  expect(await host('cat .git/config')).toBe(before);
});

test('a hook takes effect only when its card is allowed', SLOW, async () => {
  const { both, rig } = await createTwins();
  const install = 'git add . && echo "exit 0" >.git/hooks/pre-push && chmod +x .git/hooks/pre-push';
  const hook = join(rig.scratch.workspace, '.git/hooks/pre-push');
  const denied = await runAnswering(rig, install, { allows: () => existsSync(hook) });
  expect(denied.cards[1]).toMatchObject({ diff: expect.stringContaining('+exit 0') });
  expect(existsSync(hook)).toBe(false);
  expect((await both(install)).kinds).toEqual(['git_change']);
  expect((await both(install)).kinds).toEqual([]);
});
