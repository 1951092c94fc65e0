import { asking } from '../testing/agent';
import { Deck, WATCHDECK } from '../testing/deck';
import { SocketAgent } from '../testing/socket-agent';
import { expect, screenshot, test } from './testing/fixtures';
import { shareStage } from './testing/stage';

const shared = shareStage();

test('an empty inbox names the host whose cards it cannot see', async () => {
  const stage = shared();
  const inbox = stage.page.getByRole('complementary', { name: 'Inbox' });
  await stage.cli(['host', 'add', 'down', '--command', 'false']);
  await expect(inbox).toContainText('Out of reach: down.');
  await screenshot(stage.page, 'host-out-of-reach');
  await stage.cli(['host', 'remove', 'down']);
  await expect(inbox).toContainText('Nothing needs you');
});

test("another host's cards and processes share the lists, under its name, until it is removed", async () => {
  const stage = shared();
  const far = await Deck.start();
  try {
    const carrier = `env WATCHDECK_HOME=${far.env.WATCHDECK_HOME}`;
    await stage.cli(['host', 'add', 'box', '--command', carrier, '--program', WATCHDECK.join(' ')]);
    const remote = await SocketAgent.start(far, 'nightly');
    await remote.background('sleep 600');
    void remote.ask('echo far', asking({ network: true }));
    await expect(stage.cards).toHaveCount(1);
    const local = await stage.watch('desk');
    void local.ask('echo near', asking({ network: true }));

    await expect(stage.cards).toContainText([/nightly on box/, /desk(?! on)/]);
    await screenshot(stage.page, 'two-hosts');
    await stage.button('Processes').click();
    await expect(stage.page.getByRole('row')).toContainText(['nightly on box', 'sleep 600']);

    await stage.select('nightly');
    await stage.button('Remove box').click();
    await stage.button('Remove host').click();
    await expect(stage.cards).toContainText([/desk(?! on)/]);
    await expect(stage.cards).toHaveCount(1);
    await expect(stage.page.getByRole('heading', { level: 1 })).toHaveText('desk');
    expect(await far.call('approvals.list', {})).toHaveLength(1);
  } finally {
    await far.dispose();
  }
});
