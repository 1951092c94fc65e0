import { expect, test } from 'vitest';
import { World } from './testing/world';

async function withRemote(url = 'https://forge.test/team/shop.git') {
  const world = await World.create();
  world.git('init', '-b', 'main');
  world.git('commit', '--allow-empty', '-m', 'First');
  world.git('remote', 'add', 'origin', url);
  const plan = (command: string) => world.permissions.caseOf(world.subject(command)).gitPlan;
  const contacts = (command: string) => plan(command).flatMap((step) => step.contacts);
  return { world, plan, contacts };
}

test('one card has the git data and the remote of a line that commits and pushes', async () => {
  const { world } = await withRemote();
  const line = 'git add -A && git commit -m x && git push -u origin topic';
  const card = world.card(line);
  expect(card.grants).toMatchObject({ network: ['forge.test'], paths: [{ scope: 'git' }] });
  world.approve(card, { scope: 'workspace' });
  expect(world.action(line)).toBe('allow');
  expect(world.judge('git rebase main')).toMatchObject({
    action: 'allow',
    authority: { grants: { network: false } },
  });
});

test('a push to a folder asks for its git data, and is remembered', async () => {
  const { world } = await withRemote('../remote.git');
  world.git('init', '--bare', '../remote.git');
  expect(world.card('git fetch').grants.paths).toHaveLength(1);
  const card = world.card('git push');
  expect(card.grants.paths[1]).toMatchObject({ scope: 'git', path: world.path('remote.git') });
  world.approve(card, { scope: 'session' });
  expect(world.action('git push origin main')).toBe('allow');
});

test('the URL is the one that git would contact', async () => {
  const { world, contacts } = await withRemote('forge:team/shop.git');
  world.git('config', 'url.https://forge.test/.insteadOf', 'forge:');
  world.git('config', 'url.git@forge.test:.pushInsteadOf', 'forge:');
  world.git('remote', 'add', 'fork', 'http://localhost:8080/fork');
  world.file('work/.gitmodules', '[submodule "a"]\npath = a\nurl = ../library.git\n');
  const urls = (command: string) => contacts(command).map(({ url }) => url);
  expect(urls('git pull --rebase')).toEqual(['https://forge.test/team/shop.git']);
  expect(urls('git push')).toEqual(['git@forge.test:team/shop.git']);
  expect(urls('git fetch --depth 1 fork main')).toEqual(['http://localhost:8080/fork']);
  expect(urls('git fetch --all')).toHaveLength(2);
  expect(urls('git submodule update --init')).toEqual(['https://forge.test/team/library.git']);
  expect(urls('git remote add new git://a.test/x && git push new')).toEqual(['git://a.test/x']);
  expect(urls('git worktree add ../next && git -C ../next fetch fork')).toHaveLength(1);
  expect(urls('git remote -v; git push "$WHERE"; git push -h')).toEqual([]);
  expect(contacts('git push origin +a :b')).toMatchObject([
    { address: { transport: 'ssh' }, refspecs: ['+a', ':b'], forces: true, deletes: true },
  ]);
});

test('signing follows the options and the configuration', async () => {
  const { world, plan } = await withRemote();
  const signs = (command: string) => plan(command)[0]?.signing;
  expect(signs('git commit -m -S')).toBeUndefined();
  expect(signs('git tag -u KEY v1')).toEqual({ format: 'openpgp', key: 'KEY' });
  world.git('config', 'commit.gpgSign', 'true');
  world.git('config', 'gpg.format', 'ssh');
  expect(signs('git rebase main')?.format).toBe('ssh');
  expect(signs('git -c commit.gpgsign=false commit')).toBeUndefined();
});

test.each([
  'git push --force-with-lease',
  'git push -uf origin main',
  'git push origin :old',
  'git push origin +main',
  'git push origin --delete old',
  'git push --mirror',
  'git push origin "$REF"',
])('a remembered push does not cover %s', async (command) => {
  const { world } = await withRemote();
  world.approve(world.card('git push'), { scope: 'workspace' });
  expect(world.action('git push -u origin "$(git branch --show-current)"')).toBe('allow');
  expect(world.action(command)).toBe('ask');
});

test('a forced push says so, and is remembered only word for word', async () => {
  const { world } = await withRemote();
  const card = world.card('git push --force origin topic');
  expect(card.warnings).toContain('The push is forced, and can discard commits on origin.');
  world.approve(card, { scope: 'session' });
  expect(world.action('git push --force origin topic')).toBe('allow');
  expect(world.action('git push --force origin main')).toBe('ask');
});

test('one choice covers every line that mixes local git with other programs', async () => {
  const { world } = await withRemote();
  const card = world.card('sed -i s/a/b/ notes && git commit -am x');
  expect(card.remember?.summary).toContain('the whole line may write the git data');
  world.approve(card, { scope: 'workspace' });
  expect(world.action('pytest && git add . && git commit -m y')).toBe('allow');
  expect(world.judge('pytest')).toMatchObject({ authority: { grants: { paths: [] } } });
  expect(world.action('pytest && git commit -m y && git push')).toBe('ask');
  expect(world.action('pytest && git reset --hard')).toBe('ask');
});

test.each([
  ['pre-commit install', 'ask'],
  ['python3 -m pre_commit install', 'ask'],
  ['npx husky init', 'ask'],
  ['pnpm install --frozen-lockfile', 'ask'],
  ['npm run prepare', 'ask'],
  ['npm install husky', 'allow'],
  ['npm ci --ignore-scripts', 'allow'],
  ['pre-commit run --all-files', 'allow'],
  ['grep husky package.json', 'allow'],
])('with husky in the prepare script, the verdict on %s is %s', async (command, action) => {
  const { world } = await withRemote();
  world.file('work/package.json', '{"scripts":{"prepare":"husky"}}');
  expect(world.action(command)).toBe(action);
});
