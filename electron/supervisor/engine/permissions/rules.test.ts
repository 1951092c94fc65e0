import { readFileSync, writeFileSync } from 'node:fs';
import { ruleActionSchema } from '@shared/rule';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { configSchema } from '../../base/config/schema';
import { parsePattern } from '../../base/shell-syntax/pattern';
import { createScratch } from '../../testing/scratch';
import { Permissions } from './permissions';
import { World } from './testing/world';

describe('a deny rule', () => {
  test.each([
    'git commit',
    'git -C . commit',
    'git -c a=b --no-pager commit -m x',
    'A=1 git commit',
    'true && git commit',
    '/usr/bin/git commit',
    "bash -c 'git commit'",
    'echo $(git commit)',
    'sudo env A=1 timeout 5 git commit',
    'g"i"t \\commit',
    'git >log commit',
    'git commit; echo "unclosed',
  ])('catches %s in every mode, and is named', async (command) => {
    const world = await World.create();
    world.rule('allow', '*', 'git commit *');
    const [id] = world.rule('deny', 'git commit *');
    for (const mode of ['ask', 'edits', 'full-access'] as const) {
      expect(world.judge(command, { session: { mode } }).decision).toMatchObject({
        verdict: 'deny',
        by: 'rule',
        reason: expect.stringContaining(`\`git commit *\` (${id}`),
      });
    }
  });

  test.each([
    ['git commit *', "echo 'git commit'", 'allow'],
    ['git commit *', 'git log --grep commit', 'allow'],
    ['git commit *', 'git commit-graph verify', 'allow'],
    ['git commit *', 'git log "$RANGE"', 'allow'],
    ['git commit *', 'git $ACTION', 'ask'],
    ['git commit *', 'echo commit | xargs git', 'ask'],
    ['ls *', 'lsof', 'allow'],
    ['git push', 'git push origin', 'allow'],
    ['git push --force *', 'git push origin main --force', 'deny'],
    ['git push --force *', 'git push origin main', 'allow'],
    ['rm -rf *', 'rm build -f -r', 'deny'],
    ['rm -rf *', 'rm -f build', 'allow'],
    ['kubectl delete *', 'kubectl -n prod delete pod a', 'deny'],
  ])('%s against %s: %s', async (pattern, command, action) => {
    const world = await World.create();
    world.rule('deny', pattern);
    expect(world.action(command)).toBe(action);
  });
});

test('an ask rule beats an allow rule, and its card offers nothing to remember', async () => {
  const world = await World.create();
  world.rule('allow', 'npm *');
  world.rule('ask', 'npm publish *');
  expect(world.card('npm test && npm publish')).toMatchObject({
    reason: expect.stringContaining('the ask rule `npm publish *`'),
    remember: undefined,
  });
});

test.each([
  ['CI=1 npm test -- b.js 2>&1 | tail -5', 'allow'],
  ['cd app && timeout 60 npm test', 'allow'],
  ['bash -c "npm test"', 'allow'],
  ['for name in a b; do npm test -- "$name"; done', 'allow'],
  ['git -C . push origin', 'allow'],
  ['LD_PRELOAD=x.so npm test', 'ask'],
  ['PATH=. npm test', 'ask'],
  ['env NODE_OPTIONS=-rx npm test', 'ask'],
  ['export PATH=.; npm test', 'ask'],
  ['for PATH in .; do npm test; done', 'ask'],
  ['npm_config_script_shell=x npm test', 'ask'],
  ['./npm test', 'ask'],
  ['./timeout 5 npm test', 'ask'],
  ['sudo npm test', 'ask'],
  ['npm test > package.json', 'ask'],
  ['npm test $(touch x)', 'ask'],
  ['npm $ACTION', 'ask'],
  ['git -c core.sshCommand=x push', 'ask'],
  ['git push --receive-pack=x', 'ask'],
])('with allow rules in ask, %s: %s', async (command, action) => {
  const world = await World.create({ mode: 'ask' });
  world.rule('allow', 'npm test *', 'tail *', 'git push *');
  expect(world.action(command)).toBe(action);
});

test.each(['git log', 'git log *'])(
  'allowing `%s` allows no push and no output file',
  async (rule) => {
    const world = await World.create({ mode: 'ask' });
    world.rule('allow', rule);
    const actions = ['git log', 'git push', 'git log --output=f'].map((text) => world.action(text));
    expect(actions).toEqual(['allow', 'ask', 'ask']);
  },
);

test('adding a deny rule never allows more', async () => {
  const world = await World.create();
  const word = fc.constantFrom('git', 'npm', 'ls', 'env', 'push', 'test', '-f', 'x');
  const words = fc.array(word, { minLength: 1, maxLength: 3 }).map((list) => list.join(' '));
  const pattern = fc.tuple(words, fc.constantFrom('', ' *')).map((parts) => parts.join(''));
  const glue = fc.constantFrom(' && ', ' | ', ' $X ', ' > ', '; A=1 ', ' "', '; bash -c ');
  const strictness = ruleActionSchema.options;
  let tightened = 0;
  const property = fc.property(
    fc.array(fc.tuple(fc.constantFrom(...strictness), pattern), { maxLength: 3 }),
    pattern,
    fc.tuple(words, glue, words).map((parts) => parts.join('')),
    fc.record({
      mode: fc.constantFrom('ask', 'edits', 'full-access'),
      tier: fc.constantFrom('read-only', 'workspace-write', 'danger-full-access'),
      tier_pinned: fc.boolean(),
    }),
    fc.constantFrom(undefined, { network: true }, { bypass: true }),
    (rules, denied, command, session, request) => {
      for (const { id } of world.permissions.rules.list()) world.permissions.rules.remove(id);
      for (const [action, text] of rules) world.rule(action, text);
      const before = world.judge(command, { session, request });
      world.rule('deny', denied);
      const after = world.judge(command, { session, request });
      const change = strictness.indexOf(after.action) - strictness.indexOf(before.action);
      expect(change).toBeGreaterThanOrEqual(0);
      if (after.action !== 'deny') expect(before).toMatchObject({ authority: after.authority });
      if (change > 0) tightened += 1;
    },
  );
  fc.assert(property, { seed: 3, numRuns: 600 });
  expect(tightened).toBeGreaterThan(50);
});

describe('a pattern', () => {
  test.each([
    ['', 'is empty'],
    ['git push*', 'whole last word'],
    ['git * push', 'whole last word'],
    ['a && b', 'shell syntax'],
    ['echo "a', 'unclosed quote'],
    ['CI=1 npm test', 'starts with a variable'],
    ['a\nb', 'line break'],
    ['a'.repeat(2000), 'longer than'],
  ])('that could never match is refused (%#)', (text, cause) => {
    expect(() => parsePattern(text)).toThrow(cause);
  });

  test('is quoted as in a shell', () => {
    expect(parsePattern(`grep '*' "a b" c\\ d *`)).toEqual({
      words: ['grep', '*', 'a b', 'c d'],
      open: true,
    });
  });

  test('parses, or is refused with its cause, whatever the text', () => {
    const holds = (text: string) => {
      try {
        const { words, open } = parsePattern(text);
        expect(open || words.length > 0).toBe(true);
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid_pattern' });
      }
    };
    fc.assert(fc.property(fc.string(), holds), { seed: 3, numRuns: 1000 });
  });
});

describe('the rule book', () => {
  test('keeps rules and their last use over a restart, and stores a repeat once', async () => {
    const world = await World.create();
    const [id] = world.rule('deny', 'curl *');
    expect(world.rule('deny', 'curl *')).toEqual([id]);
    world.permissions.explain(world.subject('curl a'));
    expect(world.permissions.rules.list()[0]?.last_used_at).toBeUndefined();
    world.judge('curl a');
    const restarted = await Permissions.create(world.services, { health: world.health });
    expect(restarted.rules.list()).toMatchObject([{ id, last_used_at: expect.any(Number) }]);
  });

  test('revokes at once, and says so', async () => {
    const world = await World.create();
    const [id = ''] = world.rule('deny', 'curl *');
    const seen: string[] = [];
    world.permissions.changed.on(() => seen.push(world.action('curl a')));
    world.permissions.rules.remove(id);
    expect(seen).toEqual(['allow']);
    expect(() => world.permissions.rules.remove(id)).toThrow(`no rule ${id}`);
  });

  test('revoking a rule of the configuration edits the file, and keeps its comments', async () => {
    const world = await World.create({}, { rules: { deny: ['curl *', 'wget *'] } });
    const revoke = () =>
      world.permissions.rules.remove(world.permissions.rules.list()[0]?.id ?? '');
    const path = world.file('deck/config.yml', 'rules: [');
    expect(revoke).toThrow('Delete it there by hand');
    expect(world.action('curl a')).toBe('deny');
    world.file('deck/config.yml', '# Mine\nrules:\n  deny:\n    - curl *\n    - wget * # slow\n');
    revoke();
    expect(readFileSync(path, 'utf8')).toBe('# Mine\nrules:\n  deny:\n    - wget * # slow\n');
    expect([world.action('curl a'), world.action('wget a')]).toEqual(['allow', 'deny']);
  });

  test('follows the rules of the configuration', async () => {
    const world = await World.create({}, { rules: { deny: ['curl *'] } });
    expect(world.judge('curl a').decision.reason).toContain('config.yml');
    Object.assign(world.services.config, { current: configSchema.parse({}) });
    world.services.config.changed.emit();
    expect(world.action('curl a')).toBe('allow');
    expect(() => configSchema.parse({ rules: { deny: ['curl*'] } })).toThrow('whole last word');
  });
});

describe('the policy file', () => {
  async function withPolicy(content: string) {
    const scratch = createScratch();
    onTestFinished(scratch.remove);
    const path = `${scratch.root}/policy.json`;
    writeFileSync(path, content);
    return { path, world: await World.create({ mode: 'ask' }, { policy_file: path }) };
  }

  test('allows and denies by command name', async () => {
    const { world } = await withPolicy('{"allow": ["make"], "deny": ["cat"]}');
    const actions = ['make all', 'env /bin/cat a', 'npm test'].map((text) => world.action(text));
    expect(actions).toEqual(['allow', 'deny', 'ask']);
  });

  test('stays JSON when one of its rules is revoked', async () => {
    const { world, path } = await withPolicy('{"deny": ["cat", "curl"]}');
    world.permissions.rules.remove(world.permissions.rules.list()[0]?.id ?? '');
    expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ deny: ['curl'] });
    expect(world.action('cat a')).toBe('allow');
  });

  test('can refuse all that it does not list', async () => {
    const { world } = await withPolicy('allow: [make]\nunlisted: deny');
    expect(world.action('cd app && timeout 9 make')).toBe('allow');
    expect(world.judge('make; ls').decision.reason).toContain("`ls` is not on the policy file's");
  });

  test('asks for everything until it is first valid, and then keeps its last good content', async () => {
    const { world, path } = await withPolicy('{"deny": "cat"}');
    expect(world.action('ls')).toBe('ask');
    expect(world.services.alerts.list()[0]?.text).toMatch(/policy.json.*deny/);
    writeFileSync(path, '{"deny": ["cat"]}');
    await expect.poll(() => world.action('cat a')).toBe('deny');
    expect(world.services.alerts.list()).toEqual([]);
    writeFileSync(path, '{');
    await expect.poll(() => world.services.alerts.list()).toHaveLength(1);
    expect([world.action('cat a'), world.action('ls')]).toEqual(['deny', 'allow']);
  });
});

test('a message in a here-document is not taken for an option that a rule denies', async () => {
  const world = await World.create();
  world.rule('deny', 'git commit --no-verify *');
  const message = `"$(cat <<'END'\nMend it\nEND\n)"`;
  expect(world.action(`git commit -am ${message}`)).toBe('allow');
  expect(world.action(`git commit -m ${message} --no-verify`)).toBe('deny');
  expect(world.action(`git commit ${message}`)).toBe('ask');
  expect(world.action('git commit -m $MESSAGE')).toBe('ask');
});
