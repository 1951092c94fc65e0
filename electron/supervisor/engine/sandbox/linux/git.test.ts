import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../testing/scratch';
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

  test('without the gate, explains the error that git prints on deleting a branch, though it exits with 0', async () => {
    const world = await createRepository();
    const result = await world.run('git branch a && git branch -d a', { grants: world.grants });
    expect(result).toMatchObject({
      code: 0,
      hints: [{ kind: 'git', text: expect.stringContaining('and is unchanged') }],
    });
    expect(world.host('git branch')).toBe('* main\n');
  });

  test('lets a worktree be added and used, and is what the hint of a failed removal asks for', async () => {
    const world = await createRepository();
    const { grants } = world;
    for (const command of ['git worktree add -q side', 'git -C side commit --allow-empty -m a']) {
      expect(await world.run(command, { grants })).toMatchObject({ code: 0, hints: [] });
    }
    const { hints } = await world.run('git worktree remove side');
    expect(hints).toMatchObject([
      { text: expect.stringContaining(`{"write":["${world.gitDir}"]}`) },
    ]);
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
    expect(hints).toEqual([{ kind: 'git', text: expect.stringContaining('is read-only') }]);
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
