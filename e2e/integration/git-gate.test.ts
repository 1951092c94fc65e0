import { expect, onTestFinished, test } from 'vitest';
import { onHost } from '../../electron/supervisor/features/git-gate/testing/twins';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';

test("killing the supervisor amid writes leaves git's configuration whole", {
  timeout: 120_000,
}, async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const host = (script: string) => onHost(deck.scratch, script);
  await host('git init -q; git config user.name Kept');
  const agent = await deck.agent();
  // The file grows and shrinks by turns, across several pages.
  const writing = agent.bash(`long=$(printf %020000d 1)
    while git config test.value $long && git config test.value short; do touch begun; done`);
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id, scope: 'once' });
  await expect.poll(() => host('ls'), { timeout: 60_000 }).toContain('begun');
  await deck.stopSupervisor('SIGKILL');
  await writing;
  await deck.serve();
  expect(await host('git config user.name; git config test.value')).toMatch(
    /^Kept\n(0{19999}1|short)\n$/,
  );
  await expect.poll(() => host('ls .git')).not.toContain('config.lock');
});

test("a change to git's settings is in the inbox, and not among the approvals", async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  await onHost(deck.scratch, 'git init -q');
  const result = (await deck.agent()).bash('git config core.pager ./show');
  await deck.call('approvals.approve', { id: (await deck.nextCard()).id, scope: 'once' });
  const { id } = await waitFor(async () => (await deck.call('inbox.list', {}))[0]);
  expect(await deck.json('approvals')).toEqual([]);
  const { stdout } = await deck.cli(['inbox']);
  expect(stdout).toMatch(/pager = \.\/show.*The command stays confined/s);
  expect(stdout).not.toContain('NO SANDBOX');
  await deck.cli(['approve', id]);
  expect(await result).toMatchObject({ exit_code: 0 });
});
