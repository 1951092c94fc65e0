import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTwins, onHost, runAnswering } from './testing/twins';

const SLOW = { timeout: 240_000 };
const DENY = { allows: () => false };

test.each([false, true])(
  'a commit and a push with -u take one card (HTTP: %s)',
  SLOW,
  async (http) => {
    const { both, host } = await createTwins('git switch -qc topic; echo 2 >b', { http });
    const { kinds } = await both('git add -A && git commit -m x && git push -u origin topic');
    expect(kinds).toEqual(['grant']);
    expect(await host('git rev-parse --abbrev-ref @{upstream}')).toBe('origin/topic\n');
    expect(await host('git -C ../remote.git log -1 --format=%s topic')).toBe('x\n');
  },
);

test('settings that run nothing need no card of their own', SLOW, async () => {
  const { both } = await createTwins('git push -q origin main:topic');
  expect((await both('git switch topic')).kinds).toEqual(['grant']);
  expect((await both('git pull')).kinds.length).toBeLessThan(2);
  const upkeep = `git remote add fork https://forge.test/fork && git config pull.rebase true &&
    git branch -m topic config && git switch main && git branch -d config`;
  expect((await both(upkeep)).kinds).toEqual([]);
});

test('submodules are cloned and updated after one card', SLOW, async () => {
  const { both, look } = await createTwins(`git clone -q --bare . ../library.git
    git submodule -q add ../library.git one; git commit -qm one
    git submodule -q deinit one; rm -rf .git/modules`);
  expect((await both('git submodule update --init')).kinds).toEqual(['grant']);
  await look(`git submodule -q add ../library.git two; git -C one commit -q --allow-empty -m next
    git commit -qm two; git submodule -q deinit two; rm -rf .git/modules/two`);
  expect((await both('git submodule update --init')).kinds).toEqual([]);
  expect(await look('cat one/a two/a')).toEqual(['1\n1\n', '1\n1\n']);
});

test(
  "a checkout replaces the clients' tracked settings, after a card where they run a program",
  SLOW,
  async () => {
    const { both, rig, host } = await createTwins(`mkdir -p .claude/commands
    echo one >.claude/commands/go.md; echo {} >.mcp.json; git add .; git commit -qm settings
    git switch -qc words; echo two >.claude/commands/go.md; git commit -qam words
    git switch -qc server; echo '{"mcpServers":{"a":{"command":"./serve"}}}' >.mcp.json
    git commit -qam server; git switch -q main`);
    expect((await both('git switch words')).kinds).toEqual(['grant']);
    const denied = await runAnswering(rig, 'git merge server', DENY);
    expect(denied.cards).toMatchObject([{ diff: expect.stringContaining('./serve') }]);
    expect(await host('cat .mcp.json; git status --porcelain')).toBe('{}\n');
    expect((await both('git merge server')).kinds).toEqual(['git_change']);
    expect((await both('git switch main')).kinds).toEqual([]);
    expect((await rig.bash('git add . && test -w .mcp.json')).exit_code).toBe(1);
  },
);

test(
  "a sparse checkout drops the clients' tracked settings, and asks before a server returns",
  SLOW,
  async () => {
    const { both, look } = await createTwins(`mkdir -p .claude/commands .cursor src
    echo one >.claude/commands/go.md; echo 1 >src/a
    echo '{"mcpServers":{"a":{"command":"./serve"}}}' >.cursor/mcp.json; git add .; git commit -qm settings`);
    const files = 'find .claude .cursor src -type f 2>/dev/null | sort';
    expect((await both('git sparse-checkout set src')).kinds).toEqual(['grant']);
    expect(await look(files)).toEqual(['src/a\n', 'src/a\n']);
    expect((await both('git sparse-checkout disable')).kinds).toContain('git_change');
    const [inside, outside] = await look(files);
    expect(inside).toBe(outside);
  },
);

test.each(['git pull', 'git pull --rebase origin main'])(
  '`%s` asks before it brings in a server',
  SLOW,
  async (pull) => {
    const { both, rig, host } =
      await createTwins(`echo {} >.mcp.json; git add .; git commit -qm settings
    git push -q; git clone -q ../remote.git ../other; cd ../other
    echo '{"mcpServers":{"a":{"command":"./serve"}}}' >.mcp.json; git commit -qam server; git push -q`);
    const denied = await runAnswering(rig, pull, DENY);
    expect(denied.cards[1]).toMatchObject({ diff: expect.stringContaining('./serve') });
    expect(await host('cat .mcp.json; git status --porcelain')).toBe('{}\n');
    expect((await both(pull)).kinds).toEqual(['git_change']);
  },
);

test.each(['git config core.pager x', 'git add . && touch .git/hooks/pre-push'])(
  'stopping `%s` withdraws its card and leaves no lock',
  SLOW,
  async (command) => {
    const { rig, host } = await createTwins();
    await runAnswering(rig, 'git add . && touch a');
    const call = rig.bash(command);
    await rig.nextCard();
    const { executions, approvals } = rig.supervisor;
    await executions.stopAll(executions.allLive(), 'Enough.');
    await call;
    expect(approvals.inbox.list()).toEqual([]);
    expect(
      await host('find .git -name "*.lock" -o -name pre-push; grep pager .git/config || true'),
    ).toBe('');
  },
);

test(
  'one card lets a session add, use and remove a worktree beside its workspace',
  SLOW,
  async () => {
    const { both, rig, look } = await createTwins();
    const folder = join(rig.scratch.root, 'next');
    const { cards } = await both('git worktree add ../next -b next');
    expect(cards).toMatchObject([{ grants: { paths: [{ scope: 'git' }, { path: folder }] } }]);
    await look('git worktree add -q ../gone; rm -r ../gone');
    for (const command of [
      'echo 2 >../next/b',
      'cd ../next && git add b && git commit -m second',
      'git worktree remove ../next',
      'git worktree prune',
    ]) {
      expect((await both(command)).kinds, command).toEqual([]);
    }
    expect(existsSync(folder)).toBe(false);
    expect(rig.supervisor.permissions.rules.list()).not.toContainEqual(
      expect.objectContaining({ name: 'worktree' }),
    );
  },
);

test('only a command with the git grant runs under a filter', SLOW, async () => {
  const { rig, host } = await createTwins();
  const count = "awk '/^Seccomp_filters/ {print $2}' /proc/self/status";
  const outside = Number(await host(count));
  expect(Number((await rig.bash(count)).output)).toBe(outside);
  expect(Number((await runAnswering(rig, `git add . && ${count}`)).result.output)).toBe(
    outside + 1,
  );
});

test('the next start finishes a write that was cut off, and keeps a later edit', SLOW, async () => {
  const { rig } = await createTwins();
  const path = join(rig.scratch.workspace, '.git/config');
  const before = readFileSync(path, 'utf8');
  const after = '[core]\n\tbare = false\n[user]\n\tname = Other\n';
  const restartWith = async (present: string): Promise<string> => {
    const records = join(rig.places.state, 'git-writes');
    mkdirSync(records, { recursive: true });
    writeFileSync(
      join(records, 'a'),
      JSON.stringify({ path, before: btoa(before), after: btoa(after) }),
    );
    writeFileSync(path, present);
    writeFileSync(`${path}.lock`, after);
    await rig.restart();
    expect(existsSync(`${path}.lock`)).toBe(false);
    return readFileSync(path, 'utf8');
  };
  expect(await restartWith(after.slice(0, 30) + before.slice(30))).toBe(after);
  expect(await restartWith(`${before}[user]\n\tname = Me\n`)).toBe(
    `${before}[user]\n\tname = Me\n`,
  );
});

test('one choice covers later lines that mix git with other programs', SLOW, async () => {
  const { both, rig } = await createTwins();
  expect((await both('git switch -c topic')).kinds).toEqual(['grant']);
  expect((await both('sed -i s/1/2/ a && git commit -am two')).cards).toMatchObject([
    { remember: { summary: expect.stringContaining('the whole line may write the git data') } },
  ]);
  const line = `python3 -Sc 'open("b", "w")' && git add . && git commit -m three`;
  expect((await both(line)).kinds).toEqual([]);
  expect((await rig.bash('touch .git/other')).exit_code).toBe(1);
});

test('a remembered push covers none that forces or deletes', SLOW, async () => {
  const { both, rig, look, host } = await createTwins('git push -q origin main:old');
  const remote = "git -C ../remote.git for-each-ref --format='%(refname:short) %(subject)'";
  expect((await both('git push')).kinds).toEqual(['grant']);
  expect((await both('git push origin main:new')).kinds).toEqual([]);
  await look('git commit -q --amend -m amended');
  for (const push of ['git push --force-with-lease', 'git push origin :old']) {
    const before = await host(remote);
    const denied = rig.bash(push);
    await rig.operator('approvals.deny', { id: (await rig.nextCard()).id });
    await denied;
    expect(await host(remote)).toBe(before);
    expect((await both(push)).kinds, push).toHaveLength(1);
  }
  expect(await look(remote)).toEqual(Array(2).fill('main amended\nnew first\n'));
});

test("one card covers a submodule's own submodule on the same host", SLOW, async () => {
  const { rig, control, look } = await createTwins(
    `forge=$(dirname "$(git remote get-url origin)")
    git clone -q . ../library; git -C ../library submodule -q add $forge/remote.git inner
    git -C ../library commit -qm inner; git clone -q --bare ../library ../library.git
    git submodule -q add $forge/library.git one; git commit -qm one
    git submodule -q deinit one; rm -rf .git/modules`,
    { http: true },
  );
  // The two repositories' commits hold their servers' ports, so only the outcome can be compared.
  const line = 'git submodule update --init --recursive';
  const [{ result, kinds }] = await Promise.all([runAnswering(rig, line), onHost(control, line)]);
  expect({ code: result.exit_code, kinds }, result.text).toEqual({ code: 0, kinds: ['grant'] });
  expect(await look('cat one/inner/a')).toEqual(['1\n', '1\n']);
  const each = await runAnswering(rig, 'git submodule foreach git fetch');
  expect(each.result.exit_code, each.result.text).toBe(0);
});

test('a second nested submodule can be cloned, and its settings are watched', SLOW, async () => {
  const { rig, host } = await createTwins(
    `git clone -q . ../library; git -C ../library submodule -q add $PWD/../remote.git first
    git -C ../library submodule -q add $PWD/../remote.git second; git -C ../library commit -qm inner
    git submodule -q add $PWD/../library one; git commit -qm one; git -C one submodule -q update --init first`,
  );
  const planted = `printf '[core]\\npager = x\\n' >>.git/modules/one/modules/second/config`;
  const { result } = await runAnswering(
    rig,
    `git submodule update --init --recursive && ${planted}`,
  );
  expect(result.exit_code, result.text).toBe(0);
  expect(await host('cat one/second/a')).toBe('1\n');
  await expect
    .poll(() => JSON.stringify(rig.supervisor.approvals.items.list()))
    .toContain('modules/second/config');
});

test('npm version commits and tags after one card', SLOW, async () => {
  const { both } = await createTwins(
    `echo '{"version":"1.0.0"}' >package.json; git add .; git commit -qm package`,
  );
  expect((await both('npm version patch')).kinds).toEqual(['grant']);
});
