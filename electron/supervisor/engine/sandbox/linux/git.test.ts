import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launchCollecting } from '../../../base/process/launch-collecting';
import { createScratch } from '../../../testing/scratch';
import { createSandbox } from '../create-sandbox';
import { createWorld, grant, ON_AND_OFF } from '../testing/world';

async function createRepository(config = {}) {
  const world = await createWorld(config);
  world.host(`git config --global user.name Test; git config --global user.email test@localhost
    git init -qb main; echo 1 >a; git add a; git commit -qm first`);
  const gitDir = join(world.workspace, '.git');
  return { ...world, gitDir, grants: [grant('write', gitDir, 'git')] };
}

const DAY_OF_GIT = `set -e
  start=$(git branch --show-current)
  git switch -qc topic; echo 2 >b; git add b; git commit -qm second
  git switch -q $start; echo 3 >c; git add c; git commit -qm third
  echo 4 >>a; git stash -q; git switch -q topic; git rebase -q $start
  git switch -q $start; git merge -q --no-ff -m merge topic; git stash pop -q
  git gc -q`;

/** Prints each path that takes a write, or can be moved away. */
function openAmong(paths: string[]): string {
  return `for path in ${paths.join(' ')}; do
    { test -w $path || mv -T $path $path.moved; } 2>/dev/null && echo $path
  done; true`;
}

describe('the git grant', () => {
  test('is asked for together with the network after a failed fetch', async () => {
    const world = await createRepository();
    world.host('git init -q --bare ../remote; git remote add origin ../remote');
    const both = { network: true, file_system: { write: [join(world.workspace, '.git')] } };
    for (const command of ['git fetch', 'git pull']) {
      expect((await world.run(command)).hints, command).toEqual([
        { kind: 'git', text: expect.stringContaining(JSON.stringify(both)) },
      ]);
    }
  });

  test('is what the hint of a failed commit asks for', async () => {
    const world = await createRepository();
    const { hints } = await world.run('touch b; git add b');
    expect(hints).toEqual([
      { kind: 'git', text: expect.stringContaining(`{"write":["${world.gitDir}"]}`) },
    ]);
  });

  test.each(ON_AND_OFF)(
    'covers everyday work in a plain clone (landlock: %s)',
    async (landlock) => {
      const world = await createRepository({ landlock });
      expect(await world.run(DAY_OF_GIT, { grants: world.grants })).toMatchObject({
        code: 0,
        hints: [],
      });
      expect(world.host('git log --format=%s | sort')).toBe('first\nmerge\nsecond\nthird\n');
    },
  );

  test.each(ON_AND_OFF)(
    "covers everyday work in a linked worktree, and none of the main one's files (landlock: %s)",
    async (landlock) => {
      const world = await createRepository({ landlock });
      const workspace = world.outside('linked');
      world.host(`git worktree add -q ${workspace}`);
      const options = { workspace, grants: world.grants };
      expect((await world.run('touch b; git add b', { workspace })).hints[0]?.text).toContain(
        `{"write":["${world.gitDir}"]}`,
      );
      expect(await world.run(DAY_OF_GIT, options)).toMatchObject({ code: 0, hints: [] });
      const controls = ['hooks', 'config', 'worktrees/linked/commondir', 'worktrees/linked/gitdir'];
      const paths = ['.git', '../work/a', ...controls.map((name) => `../work/.git/${name}`)];
      expect((await world.run(openAmong(paths), options)).output).toBe('');
    },
  );

  test('explains the error that git prints on deleting a branch, though it exits with 0', async () => {
    const world = await createRepository();
    const result = await world.run('git branch a && git branch -d a', { grants: world.grants });
    expect(result).toMatchObject({
      code: 0,
      hints: [{ kind: 'git', text: expect.stringContaining('has probably taken effect') }],
    });
    expect(world.host('git branch')).toBe('* main\n');
  });

  test('lets a worktree be added and used, and says that removing it takes a bypass', async () => {
    const world = await createRepository();
    const { grants } = world;
    for (const command of ['git worktree add -q side', 'git -C side commit --allow-empty -m a']) {
      expect(await world.run(command, { grants })).toMatchObject({ code: 0, hints: [] });
    }
    const { hints } = await world.run('git worktree remove side');
    expect(hints).toMatchObject([{ text: expect.stringContaining('require_escalated') }]);
  });

  test("shows a linked worktree its repository under the host's /tmp", async () => {
    const world = await createRepository();
    const hostTemp = createScratch('/tmp');
    onTestFinished(hostTemp.remove);
    const workspace = world.outside('linked');
    world.host(
      `git clone -q ${world.workspace} .; git worktree add -q ${workspace}`,
      hostTemp.home,
    );
    expect((await world.run('git log --format=%s', { workspace })).output).toBe('first\n');
  });

  test('leaves every hook and every configuration read-only', async () => {
    const world = await createRepository();
    world.host(`git clone -q . ../library
      git -c protocol.file.allow=always submodule -q add ../library vendor/library
      mkdir -p tools/hooks scripts; touch shared.cfg scripts/check
      ln -s ../../scripts/check .git/hooks/pre-push
      git config include.path ../shared.cfg; git config -f shared.cfg core.hooksPath tools/hooks`);
    const paths = [
      '.git/hooks',
      '.git/config',
      'shared.cfg',
      'tools/hooks',
      'scripts/check',
    ].concat(
      ['.git/modules/vendor/library/hooks', '.git/modules/vendor/library/config'],
      ['vendor/library/.git', 'a'],
    );
    for (const grants of [[], world.grants, [grant('write', world.gitDir)]]) {
      expect((await world.run(openAmong(paths), { grants })).output).toBe('a\n');
    }
    const { hints } = await world.run('git config core.fsmonitor ./program', {
      grants: world.grants,
    });
    expect(hints).toEqual([{ kind: 'git', text: expect.stringContaining('stay read-only') }]);
  });
});

test('a submodule takes a git grant of its own, and none can be planted', async () => {
  const world = await createRepository();
  world.host(`git clone -q . ../library
    git -c protocol.file.allow=always submodule -q add ../library library`);
  const own = join(world.gitDir, 'modules/library');
  const commit = 'git -C library commit -q --allow-empty -m second';
  const { grants } = world;
  expect((await world.run(commit, { grants })).hints[0]?.text).toContain(`{"write":["${own}"]}`);
  expect((await world.run('mkdir .git/modules/next', { grants })).code).toBe(1);
  const both = `${commit} && git commit -qam library && ! test -w ${own}/hooks`;
  expect((await world.run(both, { grants: [...grants, grant('write', own, 'git')] })).code).toBe(0);
});

describe('a protected name that a command creates', () => {
  const quarantined = (folder: string) =>
    readdirSync(folder).flatMap((name) => /^(.*)\.quarantined-/.exec(name)?.[1] ?? []);

  test('is moved aside with an alert, and nothing is deleted', async () => {
    const world = await createRepository();
    const command = 'mkdir .codex; echo kept >.codex/config.toml; echo . >.git/commondir';
    const { hints } = await world.run(`${command}; chmod 500 .`, { grants: world.grants });
    expect(quarantined(world.workspace)).toEqual(['.codex']);
    expect(quarantined(world.gitDir)).toEqual(['commondir']);
    expect(world.host('cat .codex.*/config.toml')).toBe('kept\n');
    expect(hints.map((hint) => hint.kind)).toEqual(['protected_path']);
    expect(world.services.alerts.list()).toMatchObject([
      { session_id: 'one', text: expect.stringContaining('.git/commondir') },
    ]);
  });

  test('is caught at the next start, if the supervisor died first', async () => {
    const world = await createWorld();
    await launchCollecting(await world.specOf('touch .mcp.json')).ended;
    await createSandbox(world.services);
    expect(quarantined(world.workspace)).toEqual(['.mcp.json']);
    expect(world.services.alerts.list()).toHaveLength(1);

    world.host('touch .mcp.json');
    await createSandbox(world.services);
    expect(existsSync(join(world.workspace, '.mcp.json'))).toBe(true);
  });

  test('is caught behind a dangling link, and a replaced link is put back', async () => {
    const world = await createWorld();
    world.host('ln -s missing .codex; mkdir real; ln -s real .claude');
    await world.run('mkdir missing own; ln -sfn own .claude');
    expect(quarantined(world.workspace)).toEqual(['.claude', 'missing']);
    expect(readlinkSync(join(world.workspace, '.claude'))).toBe('real');
  });

  test('never leads the check to a file outside', async () => {
    const world = await createWorld({ protected_paths: { read_only: ['conf/notes'] } });
    world.host('touch ~/notes');
    await world.run('ln -s ~ conf');
    expect(quarantined(world.workspace)).toEqual(['conf']);
    expect(existsSync(join(world.home, 'notes'))).toBe(true);
  });

  test('cannot make the workspace itself look like a git folder', async () => {
    const world = await createWorld();
    await world.run('git init -q --bare .');
    expect(() => world.host('git rev-parse --git-dir')).toThrow('not a git repository');
  });

  test('can be a plain new repository, which stays', async () => {
    const world = await createWorld();
    const command = 'git init -q; git config user.name Test; git remote add origin ../library';
    expect(await world.run(command)).toMatchObject({ code: 0, hints: [] });
    expect((await world.run('test -w .git')).code).toBe(1);
  });

  test("can be Claude Code's own, which stays while it gives no reach", async () => {
    const world = await createWorld();
    const server = await world.start('until test -e done; do sleep 0.05; done');
    world.host(`mkdir -p .claude/worktrees/side
      echo '{"permissions":{"allow":["mcp__watchdeck__Bash"],"deny":[]}}' >.claude/settings.local.json
      touch done`);
    expect(await server.result).toMatchObject({ code: 0, hints: [] });
    expect(world.host('ls .claude')).toBe('settings.local.json\nworktrees\n');
    expect((await world.run('test -w .claude/settings.local.json')).code).toBe(1);
  });

  test.each([
    ['settings.local.json', '{"permissions":{"allow":["Bash"]}}'],
    ['settings.local.json', '{"hooks":{}}'],
    ['settings.json', '{}'],
  ])('loses .claude/%s where it holds %s', async (name, text) => {
    const world = await createWorld();
    await world.run(`mkdir .claude; echo '${text}' >.claude/${name}; chmod 0 .claude`);
    expect(quarantined(join(world.workspace, '.claude'))).toEqual([name]);
  });

  test('loses a harmless file that has a second, writable name', async () => {
    const world = await createWorld();
    await world.run(`git init -q; ln .git/config one
      mkdir .claude; echo {} >two; ln two .claude/settings.local.json`);
    expect(quarantined(join(world.workspace, '.git'))).toEqual(['config']);
    expect(quarantined(join(world.workspace, '.claude'))).toEqual(['settings.local.json']);
  });

  test('loses the parts of a new repository that run programs', async () => {
    const world = await createWorld();
    await world.run('git init -q; git config core.fsmonitor ./x; touch .git/hooks/pre-commit');
    expect(quarantined(join(world.workspace, '.git'))).toEqual(['config', 'hooks']);
  });
});
