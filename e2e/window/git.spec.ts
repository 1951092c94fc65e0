import { execFileSync } from 'node:child_process';
import { expect, screenshot, test } from './testing/fixtures';
import { shareStage } from './testing/stage';

const shared = shareStage();

test('a card shows the key that would run a program, and the whole line that a grant covers', async () => {
  const stage = shared();
  const agent = await stage.watch('repository');
  const cwd = agent.session.workspace;
  const git = (...words: string[]) =>
    execFileSync('git', words, { cwd, env: stage.env }).toString();
  git('init', '-q');
  const result = agent.bash('touch notes && git config core.fsmonitor ./watch');
  await expect(stage.cards).toContainText('the whole line may write the git data');
  await stage.button('Allow once').click();
  await expect(stage.cards).toContainText('fsmonitor = ./watch');
  await expect(stage.cards).toContainText('The command stays confined');
  await screenshot(stage.page, 'git-change');
  expect(git('config', '--list')).not.toContain('fsmonitor');
  await stage.button('Allow once').click();
  expect(await result).toMatchObject({ exit_code: 0 });
  expect(git('config', 'core.fsmonitor')).toBe('./watch\n');
});
