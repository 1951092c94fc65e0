import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ManualClock } from '../../testing/manual-clock';
import { type Call, World } from '../permissions/testing/world';

const NETWORK: Call = { request: { network: true } };

/** The script runs in the configuration folder, and its clock moves only when a test moves it. */
async function reviewedBy(script: string, program = '/bin/sh') {
  const clock = new ManualClock();
  const config = { reviewer: { command: [program, '-c', script], timeout_ms: 1000 } };
  return { clock, world: await World.create({}, config, { clock }) };
}

function saying(decision: string) {
  return `cat > request; echo '{"decision": "${decision}", "reason": "Because."}'`;
}

async function nextCard(world: World) {
  await expect.poll(() => world.inbox.list()).toHaveLength(1);
  expect(world.answers).toEqual([]);
  return world.inbox.list()[0];
}

test('gets the scope that the card would show, and can allow it once', async () => {
  const { world } = await reviewedBy(saying('allow'));
  world.ask('make', { request: { read: [world.path('home')] } });
  await expect
    .poll(() => world.answers)
    .toMatchObject([{ action: 'allow', decision: { by: 'reviewer', scope: 'once' } }]);
  expect(JSON.parse(readFileSync(world.path('deck/request'), 'utf8'))).toMatchObject({
    command: 'make',
    workspace: world.path('work'),
    grants: { paths: [{ path: world.path('home'), scope: 'tree' }] },
  });
  expect([world.inbox.list(), world.permissions.rules.list()]).toEqual([[], []]);
});

test('can deny, with a reason for the agent', async () => {
  const { world } = await reviewedBy(saying('deny'));
  world.ask('make', { request: { bypass: true } });
  const decision = { by: 'reviewer', reason: expect.stringContaining('Because.') };
  await expect.poll(() => world.answers).toMatchObject([{ action: 'deny', decision }]);
});

test.each<[string, Call]>([
  ['a bypass', { request: { bypass: true } }],
  ['live Eval', { kind: 'live_eval', dialect: 'opaque' }],
  ['a direct command', { session: { tier: 'danger-full-access' } }],
])('cannot allow %s', async (_, call) => {
  const { world } = await reviewedBy(saying('allow'));
  world.ask('make', call);
  expect((await nextCard(world))?.warnings.at(-1)).toContain('cannot allow');
});

test.each([
  [saying('ask'), 'Because.'],
  [saying('yes'), 'did not print'],
  [`${saying('allow')}; exit 3`, 'status 3'],
  ['yes', 'printed too much'],
])('%s falls to the card', async (script, cause) => {
  const { world } = await reviewedBy(script);
  world.ask('make', NETWORK);
  expect((await nextCard(world))?.warnings.at(-1)).toContain(cause);
});

test('a missing program falls to the card', async () => {
  const { world } = await reviewedBy('', '~/missing');
  world.ask('make', NETWORK);
  expect((await nextCard(world))?.warnings.at(-1)).toContain('ENOENT');
});

test.each(['times out', 'is withdrawn'])('is ended when it %s', async (how) => {
  const { world, clock } = await reviewedBy('echo $$ > new; mv new pid; exec sleep 600');
  const question = world.ask('make', NETWORK);
  await expect.poll(() => existsSync(world.path('deck/pid'))).toBe(true);
  const pid = readFileSync(world.path('deck/pid'), 'utf8').trim();
  if (how === 'is withdrawn') question.withdraw();
  clock.advance(1000);
  await expect.poll(() => existsSync(`/proc/${pid}`)).toBe(false);
  const warnings = world.inbox.list().map((card) => card.warnings.at(-1));
  expect(warnings).toEqual(how === 'times out' ? [expect.stringContaining('no answer')] : []);
});
