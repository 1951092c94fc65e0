import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { MAX_CARDS_PER_COMMAND } from './execution-router';
import { HOST_CARD_TIMEOUT_MS } from './host-cards';
import { networkRig, site } from './testing/network-rig';
import { startNpmRegistry } from './testing/npm-registry';

test('npm install pauses on a card, finishes in the same run, and needs none once remembered', async () => {
  const { rig, start, run, optIn } = await networkRig();
  const registry = await startNpmRegistry(rig.scratch.root);
  await optIn();
  const install = await start(registry.install);
  const card = await rig.nextCard();
  expect(card).toMatchObject({
    kind: 'host',
    execution_id: install.id,
    command: registry.install,
    grants: { network: [registry.host] },
    remember: { patterns: ['npm install *'] },
  });
  expect(card.warnings[0]).toContain('this machine itself');
  expect(registry.requests).toEqual([]);

  await rig.operator('approvals.approve', { id: card.id, scope: 'workspace' });
  expect(await install.finished()).toMatchObject({
    exit_code: 0,
    hints: [],
    sandbox: { network: [registry.host] },
    hosts: [{ host: registry.host, allowed: true }],
  });
  expect(existsSync(join(rig.scratch.workspace, 'node_modules/greeting/index.js'))).toBe(true);
  expect(await run(`${registry.install} --prefer-online`)).toMatchObject({
    exit_code: 0,
    sandbox: { network: [registry.host] },
  });
  registry.close();
});

test('attempts share a card, no name is resolved for it, and a denial stands for the run', async () => {
  const { rig, start, optIn, cards, lookups } = await networkRig({ 'a.test': ['127.0.0.2'] });
  await optIn();
  const command = await start(
    'curl -sm 0.2 a.test; curl -spm 0.2 a.test; echo retried; curl -s a.test; curl -s a.test',
  );
  await command.printed('retried');
  const card = await rig.nextCard();
  expect(cards()).toEqual([card]);
  await rig.operator('approvals.deny', { id: card.id, note: 'Use the mirror.' });

  const result = await command.finished();
  expect(result.output.match(/a.test:80 was refused/g)).toHaveLength(2);
  expect(result.hints).toMatchObject([
    { kind: 'network', text: expect.stringContaining('Use the mirror.') },
  ]);
  expect(lookups).toEqual([]);
  const trail = rig.supervisor.approvals.decisionsOn(command.id);
  expect(trail.at(-1)).toMatchObject({ verdict: 'deny', grants: { network: ['a.test:80'] } });
});

test('an approval is for that command alone', async () => {
  const { rig, start, optIn } = await networkRig();
  const target = await site('127.0.0.2');
  await optIn();
  const first = await start(`curl -sp ${target.url}; sleep 600`);
  await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
  await first.printed('site');
  const sibling = await start(`curl -s ${target.url}`);
  expect((await rig.nextCard()).execution_id).toBe(sibling.id);
  expect(target.requests).toHaveLength(1);
});

test('the agent hears that a connection waits, and why a command that gave up failed', async () => {
  const { rig, start, optIn } = await networkRig();
  await optIn();
  const command = await start('curl -fs a.test');
  await rig.nextCard();
  const waits = /asked about a.test:80, and has not answered.*\{"network":\["a.test:80"\]\}/;
  const poll = { execution_id: command.id, yield_time_ms: 250 };
  expect((await rig.call('WriteStdin', poll)).text).toMatch(waits);
  await rig.call('WriteStdin', { ...poll, chars: '\u0003' });
  expect((await command.finished()).hints).toMatchObject([
    { kind: 'host_card', text: expect.stringMatching(waits) },
  ]);
});

test('a card times out after 120 s', async () => {
  const clock = new ManualClock();
  const { rig, optIn, cards } = await networkRig({}, { clock });
  await optIn();
  const call = rig.bash('curl -fsS a.test');
  const card = await rig.nextCard();
  expect(card.expires_at - card.created_at).toBe(120_000);
  clock.advance(HOST_CARD_TIMEOUT_MS - 1);
  expect(cards()).toEqual([card]);
  clock.advance(1);
  expect(cards()).toEqual([]);
  const { hints, exit_code } = await rig.finished((await call).execution_id);
  expect(exit_code).toBe(22);
  expect(hints[0].text).toMatch(/Nobody answered.*\{"network":\["a.test:80"\]\}/);
});

test('the cards of one command are capped, and end with it', async () => {
  const { rig, start, optIn, cards, recordOf } = await networkRig();
  await optIn();
  const command = await start("curl -sZ --parallel-immediate 'h[1-12].test'");
  await waitFor(() => recordOf(command.id).hosts?.length === 12 - MAX_CARDS_PER_COMMAND);
  expect(cards()).toHaveLength(MAX_CARDS_PER_COMMAND);
  await rig.operator('executions.stop', { execution_id: command.id });
  expect(cards()).toEqual([]);
});

test('making the session read-only refuses what waits on a card', async () => {
  const { rig, start, optIn, cards } = await networkRig();
  await optIn();
  const command = await start('curl -fs a.test');
  await rig.nextCard();
  await rig.operator('sessions.update', { session_id: rig.sessionId, tier: 'read-only' });
  expect(await command.finished()).toMatchObject({ exit_code: 22, hints: [{ kind: 'network' }] });
  expect(cards()).toEqual([]);
});

test('the choice outlasts a restart, and gives a read-only or a task session no card', async () => {
  const { rig, run, optIn } = await networkRig();
  const target = await site('127.0.0.2');
  await optIn();
  await rig.restart();
  const { hostCards } = rig.supervisor.network;
  const session = rig.supervisor.sessions.get(rig.sessionId);
  expect(hostCards.workspaces()).toEqual([rig.scratch.workspace]);
  expect(hostCards.areOfferedTo(session)).toBe(true);
  expect(hostCards.areOfferedTo({ ...session, task: 'nightly' })).toBe(false);

  await rig.operator('sessions.update', { session_id: session.id, tier: 'read-only' });
  const plain = await run(`curl -sS ${target.url}`);
  expect(plain).toMatchObject({ exit_code: 7, hints: [{ kind: 'network' }] });
  const proxied = await run(`curl -fsS ${target.url}`, ['127.0.0.3']);
  expect(proxied).toMatchObject({ exit_code: 22, hosts: [{ allowed: false }] });
});
