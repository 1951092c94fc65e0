import { describe, expect, test } from 'vitest';
import { type Call, World } from './testing/world';

const BYPASS: Call = { request: { bypass: true } };
const NETWORK: Call = { request: { network: true } };
const LIVE_EVAL: Call = { kind: 'live_eval', dialect: 'opaque' };

describe('edits', () => {
  test('runs a confined command with no card', async () => {
    const world = await World.create();
    expect(world.judge('npm test && rm -rf dist > log')).toMatchObject({
      action: 'allow',
      authority: { tier: 'workspace-write', confinement: 'kernel', bypass: false },
      decision: { by: 'mode' },
    });
    expect(world.action('python3', { tty: true })).toBe('allow');
  });

  test.each([
    'git reset --hard',
    'git -C . reset HEAD~1 --hard',
    'git clean -fdx',
    'git checkout -- .',
    'git checkout notes.txt',
    'git checkout -f main',
    'git checkout -f -b topic',
    'git restore src',
    'git switch --discard-changes main',
    'git stash drop',
    'rm -rf .',
    'rm -rf ./*',
    'rm -r .git',
    'cd sub && rm -rf ..',
    'rm -rf "$PWD"',
    "bash -c 'git reset --hard'",
  ])('asks before %s destroys uncommitted work', async (command) => {
    const world = await World.create();
    world.file('work/notes.txt');
    expect(world.card(command).reason).toContain('can destroy uncommitted work');
  });

  test.each([
    'git reset HEAD~1',
    'git clean -n',
    'git checkout main',
    'git checkout -b topic',
    'git checkout -b topic docs',
    'git restore --staged a',
    'rm -rf node_modules dist/*',
    'cd dist && rm -rf *',
    "echo 'git reset --hard'",
  ])('does not take %s for destructive', async (command) => {
    const world = await World.create();
    world.file('work/docs/notes.txt');
    expect(world.action(command)).toBe('allow');
  });

  test('only a rule that spells out the destructive form allows it', async () => {
    const world = await World.create();
    world.rule('allow', 'git reset *');
    expect(world.action('git reset --hard')).toBe('ask');
    world.rule('allow', 'git reset --hard *');
    expect(world.action('git reset --hard HEAD')).toBe('allow');
  });
});

describe('ask', () => {
  test('runs what is proven read-only, and asks for the rest', async () => {
    const world = await World.create({ mode: 'ask' });
    expect(world.action('cd src && git status | head -3 2>/dev/null')).toBe('allow');
    expect(world.card('ls && touch x')).toMatchObject({
      kind: 'command',
      confined: true,
      reason: expect.stringContaining('`touch x` is not proven read-only'),
    });
  });

  test('does not trust a read-only name that the workspace shadows', async () => {
    const world = await World.create({ mode: 'ask' });
    world.file('work/bin/ls');
    expect(world.action('ls', { env: { PATH: `${world.path('work/bin')}:/bin` } })).toBe('ask');
    expect(world.action('cd bin && ls', { env: { PATH: '.:/bin' } })).toBe('ask');
    expect(world.action('bin/ls')).toBe('ask');
  });

  test('a terminal always asks, says why, and is never remembered', async () => {
    const world = await World.create({ mode: 'ask' });
    world.rule('allow', 'npm test *');
    const card = world.card('npm test', { tty: true });
    expect(card.warnings.join()).toContain('can type anything');
    expect(card.remember).toBeUndefined();
  });

  test('a grant does not authorize the command, nor a rule the grant', async () => {
    const world = await World.create();
    world.approve(world.card('npm install', NETWORK), { scope: 'session' });
    expect(world.action('npm install', { session: { mode: 'ask' } })).toBe('ask');
    world.rule('allow', 'curl *');
    expect(world.action('curl example.com', NETWORK)).toBe('ask');
  });
});

describe('full-access', () => {
  test('runs everything direct, but for deny rules', async () => {
    const world = await World.create({ mode: 'full-access' });
    for (const call of [undefined, BYPASS, NETWORK, LIVE_EVAL]) {
      expect(world.judge('git reset --hard', call)).toMatchObject({
        action: 'allow',
        authority: { confinement: 'none' },
      });
    }
    world.rule('ask', 'make *');
    world.rule('deny', 'git push *');
    expect(world.action('make')).toBe('allow');
    expect(world.action('git push')).toBe('deny');
  });

  test('a pinned tier holds, and reaching past it needs a card', async () => {
    const world = await World.create({ mode: 'full-access', tier: 'read-only', tier_pinned: true });
    expect(world.judge('touch x')).toMatchObject({
      action: 'allow',
      authority: { tier: 'read-only', confinement: 'kernel' },
    });
    for (const call of [BYPASS, NETWORK, LIVE_EVAL]) expect(world.action('x', call)).toBe('ask');
  });
});

test.each(['ask', 'edits'] as const)(
  'danger-full-access under %s asks for all that no rule allows',
  async (mode) => {
    const world = await World.create({ mode, tier: 'danger-full-access', tier_pinned: true });
    expect(world.card('ls')).toMatchObject({ kind: 'command', confined: false });
    world.rule('allow', 'ls *');
    expect(world.judge('ls -l')).toMatchObject({
      action: 'allow',
      authority: { confinement: 'none' },
      decision: { by: 'rule' },
    });
    expect(world.action('ls; pwd')).toBe('ask');
    expect(world.action('1', LIVE_EVAL)).toBe('ask');
  },
);

describe('a command that cannot be read', () => {
  const unreadable: [string, Call?][] = [
    ['echo "unclosed'],
    ['$TOOL build'],
    ['eval "$SCRIPT"'],
    ['cat script | sh'],
    ['Get-ChildItem', { dialect: 'opaque' }],
  ];

  test.each(unreadable)('%s asks in ask, and elsewhere only under a rule', async (text, call) => {
    const world = await World.create();
    const actions = () =>
      (['ask', 'edits', 'full-access'] as const).map((mode) =>
        world.action(text, { ...call, session: { mode } }),
      );
    world.rule('allow', '*');
    expect(actions()).toEqual(['ask', 'allow', 'allow']);
    world.permissions.rules.add([
      { action: 'deny', pattern: 'curl *', source: 'operator', session_id: 'another' },
    ]);
    expect(actions()).toEqual(['ask', 'allow', 'allow']);
    world.rule('ask', 'curl *');
    expect(actions()).toEqual(['ask', 'ask', 'ask']);
    expect(world.card(text, call).remember).toBeUndefined();
  });
});

describe('where the kernel cannot confine', () => {
  async function unconfinable(config = {}) {
    const world = await World.create({}, config);
    world.health.available = false;
    world.health.problem = { cause: 'bwrap failed with RTM_NEWADDR.', fix: 'Add a profile.' };
    return world;
  }

  test('edits refuses, and gives the cause', async () => {
    const world = await unconfinable();
    expect(world.judge('ls')).toMatchObject({
      action: 'deny',
      decision: { by: 'sandbox', reason: expect.stringMatching(/RTM_NEWADDR.*doctor/) },
    });
    expect(world.action('ls', BYPASS)).toBe('deny');
  });

  test('ask raises a card for every command, then runs it under the scan', async () => {
    const world = await unconfinable();
    world.rule('allow', 'ls *');
    const card = world.card('ls', { session: { mode: 'ask' } });
    expect(card).toMatchObject({ confined: false, remember: undefined });
    expect(world.approve(card)).toMatchObject({ authority: { confinement: 'scan' } });
  });

  test('ask refuses without best_effort', async () => {
    const world = await unconfinable({ best_effort: false });
    expect(world.action('ls', { session: { mode: 'ask' } })).toBe('deny');
  });

  test('full-access runs, under the scan where a tier is pinned', async () => {
    const world = await unconfinable();
    const session = { mode: 'full-access', tier: 'read-only' } as const;
    expect(world.judge('touch x', { session })).toMatchObject({
      authority: { confinement: 'none' },
    });
    const pinned = { session: { ...session, tier_pinned: true } };
    expect(world.judge('ls', pinned)).toMatchObject({
      action: 'allow',
      authority: { confinement: 'scan' },
    });
    expect(world.judge('touch x', pinned).decision).toMatchObject({ verdict: 'deny', by: 'scan' });
  });
});

test('with no good configuration, nothing runs without a card', async () => {
  const world = await World.create();
  Object.assign(world.services.config, { trusted: false });
  for (const mode of ['ask', 'edits', 'full-access'] as const) {
    expect(world.card('ls', { session: { mode } }).reason).toContain('configuration is invalid');
  }
});

test('live Eval always needs a card, which says that it equals a bypass', async () => {
  const world = await World.create();
  const card = world.card('1 + 1', LIVE_EVAL);
  expect(card).toMatchObject({ kind: 'live_eval', confined: false, remember: undefined });
  expect(card.warnings.join()).toContain('equals a bypass');
});

test('a bypass needs a justification, and cannot be mixed with grants', async () => {
  const world = await World.create();
  const judging = (request: Call['request']) => () => world.judge('ls', { request });
  expect(judging({ bypass: true, justification: ' ' })).toThrow('needs a justification');
  expect(judging({ bypass: true, network: true })).toThrow('cannot be mixed');
  expect(world.approve(world.card('ls', BYPASS))).toMatchObject({
    authority: { confinement: 'none', bypass: true },
    decision: { by: 'operator', scope: 'once' },
  });
});

describe('the inbox', () => {
  test('lists cards oldest first, and takes one answer for each', async () => {
    const world = await World.create();
    const events: string[] = [];
    world.services.bus.subscribe(({ event }) => events.push(event.type));
    const [first, second] = [world.card('a', NETWORK), world.card('b', NETWORK)];
    expect(world.inbox.list()).toEqual([first, second]);
    world.inbox.deny({ id: first.id, note: 'Use the mirror.' });
    expect(() => world.approve(first)).toThrow(`no open card ${first.id}`);
    expect(world.answers).toMatchObject([
      { action: 'deny', decision: { note: 'Use the mirror.' } },
    ]);
    expect(events).toEqual(['card', 'card', 'card_closed']);
  });

  test('a withdrawn card gives no answer', async () => {
    const world = await World.create();
    world.ask('a', NETWORK).withdraw();
    expect([world.inbox.list(), world.answers]).toEqual([[], []]);
  });

  test('judging again gives the same card', async () => {
    const world = await World.create();
    const call = { request: { network: true, write: [world.file('out/log')] } };
    expect(world.judge('make', call)).toEqual(world.judge('make', call));
  });
});
