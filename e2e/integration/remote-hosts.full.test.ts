import { expect, onTestFinished, test } from 'vitest';
import { dialRemote } from '../../electron/gateway/remote/carrier';
import { HostConnection } from '../../electron/gateway/remote/host-connection';
import { systemClock as clock } from '../../electron/supervisor/base/runtime/clock';
import { Deck } from '../testing/deck';
import { SSH_ALIAS, startSshServer } from '../testing/ssh-server';

test('in real time, a silent line is replaced, and the card that came meanwhile is there', async () => {
  const far = await Deck.start();
  onTestFinished(() => far.dispose());
  const ssh = await startSshServer(far.scratch);
  onTestFinished(ssh.close);
  const host = { name: 'build', destination: SSH_ALIAS };
  const env = { PATH: ssh.clientBin };
  const dial = (signal: AbortSignal) => dialRemote(host, { env, clock, signal });
  const connection = new HostConnection(host.name, dial, clock);
  onTestFinished(() => connection.close());
  await connection.connect();
  const problems: (string | undefined)[] = [];
  connection.changed.on(() => problems.push(connection.host.problem));

  ssh.silence();
  const agent = await far.agent({ budgetMs: 250 });
  await agent.bash('true', { sandbox_permissions: 'require_escalated', justification: 'A test.' });
  const card = await far.nextCard();

  await expect.poll(() => connection.host.generation, { timeout: 100_000 }).toBe(2);
  expect(problems).toEqual([expect.stringContaining('stopped answering'), undefined]);
  expect([...(connection.replica?.cards.keys() ?? [])]).toEqual([card.id]);
}, 120_000);
