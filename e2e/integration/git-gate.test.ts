import { expect, onTestFinished, test } from 'vitest';
import { onHost } from '../../electron/supervisor/features/git-gate/testing/twins';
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
