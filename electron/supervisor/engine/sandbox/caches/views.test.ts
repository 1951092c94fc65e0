import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../testing/scratch';
import { createSandbox } from '../create-sandbox';
import { authorityOf, createWorld, grant, writeFile } from '../testing/world';
import { CacheCleaner } from './cache-cleaner';
import { digestOf } from './cache-folders';
import { SETTINGS_FILES } from './settings-files';

async function worldWithCache(config = {}, scratch = createScratch()) {
  const world = await createWorld(config, scratch);
  writeFile(join(world.home, '.cache/tool/old'), 'host\n');
  const output = async (...call: Parameters<typeof world.run>) => {
    const { output, end } = await world.run(...call);
    return 'cause' in end ? end.cause : output;
  };
  return { ...world, output };
}

describe("a repository's view of a cache", () => {
  test('starts warm, lasts, is shared by worktrees alone, and leaves the host as it was', async () => {
    const world = await worldWithCache();
    world.host(`git init -q; git -c user.name=a -c user.email=a@b commit -qm x --allow-empty
      git worktree add -q ../next; mkdir ../other`);
    const change =
      'cd ~/.cache/tool; cat old; echo mine >old; echo new >new; echo "[$XDG_CACHE_HOME]"';
    expect(await world.output(change)).toBe('host\n[]\n');
    await world.sandbox.release('one');
    const read = 'cat ~/.cache/tool/*';
    const next = { session: 'two', workspace: world.outside('next') };
    expect(await world.output(read, next)).toBe('new\nmine\n');
    const other = { session: 'three', workspace: world.outside('other') };
    expect(await world.output(read, other)).toBe('host\n');
    expect(world.host(read)).toBe('host\n');
  });

  test.each([true, false])(
    'serves the read-only tier, which cannot change it (overlays: %s)',
    async (overlays) => {
      const world = await worldWithCache({ caches: { overlays } });
      const store = 'store=${POETRY_CACHE_DIR:-~/.cache/pypoetry}; mkdir -p $store; cd $store';
      const look = `${store}; ls; touch more 2>/dev/null || echo refused; mkdir -p $GOCACHE`;
      expect(await world.output(`${store}; test -w . && ls`, { tier: 'read-only' })).toBe('');
      await world.run(`${store}; touch installed`);
      expect(await world.output(look, { tier: 'read-only' })).toBe('installed\nrefused\n');
      expect(await world.output(`${store}; ls`)).toBe('installed\n');
    },
  );

  test('shows what the host adds, replaces or makes anew', async () => {
    const world = await worldWithCache();
    await world.run('cd ~/.cache; cat tool/old tool/later; mkdir both');
    world.host(
      'cd ~/.cache; echo a >tool/later; echo b >b; mv b tool/old; mkdir both; echo c >both/c',
    );
    expect(await world.output('cd ~/.cache; cat tool/later tool/old both/c')).toBe('a\nb\nc\n');
    world.host('mv ~/.cache ~/gone; mkdir ~/.cache; echo d >~/.cache/d');
    expect(await world.output('cat ~/.cache/d')).toBe('d\n');
  });

  test('is one mount for commands that run at once, also across a restart', async () => {
    const world = await worldWithCache();
    const holding = 'exec 9>~/.cache/tool/old; flock 9; echo held; read';
    const [first] = await Promise.all([
      world.start(holding, { stdio: 'pty' }),
      world.run('true', { session: 'two' }),
    ]);
    await expect.poll(first.output).toContain('held');
    const attempt = 'flock -n ~/.cache/tool/old true';
    expect((await world.run(attempt, { session: 'two' })).code).toBe(1);

    await world.sandbox.dispose();
    const restarted = await createSandbox(world.services);
    onTestFinished(() => restarted.dispose());
    const session = { id: 'three', workspace: world.workspace };
    const { wrapper } = await restarted.confine(session, authorityOf({}), world.env);
    expect(wrapper?.views?.holder).toEqual(first.wrapper?.views?.holder);
  });

  test("hides credentials and Watchdeck's own folder, and keeps the temp folder real", async () => {
    const scratch = createScratch();
    delete scratch.env.WATCHDECK_HOME;
    const world = await worldWithCache({}, scratch);
    writeFile(join(world.home, '.cache/huggingface/token'), 'made-up');
    const attempts = 'cd ~/.cache; cat huggingface/token; mv huggingface moved; cat moved/token';
    expect(await world.output(attempts)).not.toContain('made-up');
    expect(await world.output('ls ~/.cache/watchdeck; echo a >/tmp/a')).toBe('packages\ntmp\n');
    expect(await world.output('cat "$TMPDIR/a"', { direct: true })).toBe('a\n');
    expect(world.host('cat ~/.cache/huggingface/token')).toBe('made-up');
  });

  test('leaves a workspace and a granted folder inside it real', async () => {
    const world = await worldWithCache();
    world.host('mkdir ~/.cache/project');
    const workspace = join(world.home, '.cache/project');
    const grants = [grant('write', join(world.home, '.cache/tool'))];
    expect(await world.output('touch a ../tool/b ../c', { workspace, grants })).toBe('');
    expect(world.host('cd ~/.cache; echo * */*')).toBe('project tool project/a tool/b tool/old\n');
  });

  test('outlives its holder, and gives way to variables where it cannot be mounted', async () => {
    const world = await worldWithCache();
    const first = await world.start('echo kept >~/.cache/a');
    await first.result;
    const { pid } = first.wrapper?.views?.holder ?? { pid: Number.NaN };
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => existsSync(`/proc/${pid}/fd/6`)).toBe(false);
    expect(await world.output('cat ~/.cache/a')).toBe('kept\n');

    world.host('mkdir ~/.npm');
    const { places, alerts } = world.services;
    const layers = join(places.cache, 'layers', digestOf(world.workspace));
    writeFile(join(layers, digestOf(join(world.home, '.npm')), 'upper'), 'no folder');
    expect(await world.output('cat ~/.cache/a; basename $npm_config_cache')).toBe('kept\nnpm\n');
    expect(alerts.list()).toMatchObject([{ text: expect.stringContaining('/.npm') }]);
  });

  test('hides the credentials of a cache that the user has moved', async () => {
    const world = await worldWithCache();
    const env = { CARGO_HOME: world.outside('c'), GRADLE_USER_HOME: world.outside('g') };
    writeFile(world.outside('c/credentials.toml'), 'made-up');
    writeFile(world.outside('g/gradle.properties'), 'a.password=made-up\nfast=true');
    const script = 'cat ../c/credentials.toml ../g/gradle.properties 2>&-; touch ../c/a ../g/a';
    expect(await world.output(script, { env })).toBe('fast=true\n');
  });

  test('follows the settings, and never covers the home folder', async () => {
    const world = await worldWithCache({ caches: { folders: ['~/store'], except: ['~/.cache'] } });
    world.host('mkdir ~/store');
    const script = 'for f in store .cache .; do touch ~/$f/a 2>&- && echo $f; done';
    expect(await world.output(script, { env: { CARGO_HOME: world.home } })).toBe('store\n');
    expect(readdirSync(join(world.home, 'store'))).toEqual([]);
  });
});

describe('variables', () => {
  test('move what has no view', async () => {
    const world = await worldWithCache({ caches: { overlays: false } });
    const fallback = join(world.services.places.cache, 'packages', digestOf(world.workspace));
    expect(await world.output('echo $XDG_CACHE_HOME $GOPATH')).toBe(
      `${fallback}/xdg ${fallback}/go\n`,
    );
  });

  test("override no setting of the user's or the project's", async () => {
    const world = await worldWithCache();
    world.host('echo cache=./here >.npmrc; mkdir ~/modules');
    const env = { GOMODCACHE: join(world.home, 'modules') };
    const script = 'echo "[$npm_config_cache]" $GOMODCACHE; touch $GOMODCACHE/a';
    expect(await world.output(script, { env })).toBe(`[] ${env.GOMODCACHE}\n`);
    expect(readdirSync(env.GOMODCACHE)).toEqual([]);
  });
});

describe('programs on PATH', () => {
  test('cannot be replaced or added through a cache', async () => {
    const world = await worldWithCache();
    world.host('mkdir -p ~/.cargo/bin; cp /bin/true ~/.cargo/bin/tool');
    const PATH = `${world.home}/.cargo/bin:${world.home}/.cache/bin:/usr/bin:/bin`;
    const plant =
      'cp /bin/false ~/.cargo/bin/tool; mv ~/.cargo/bin ~/.cargo/b; mkdir ~/.cache/bin; cp /bin/false ~/.cache/bin/true';
    await world.run(plant, { env: { PATH } });
    expect((await world.run('tool && env true && touch ~/.cargo/a', { env: { PATH } })).code).toBe(
      0,
    );
  });

  test('are found in a folder that the sandbox replaces', async () => {
    const world = await worldWithCache();
    const hostTemp = createScratch('/tmp');
    onTestFinished(hostTemp.remove);
    world.host(`mkdir ~/a ${hostTemp.root}/b; cp /bin/true ~/a/one; cp /bin/true ${hostTemp.root}/b/two
      ln -s ~/a ${hostTemp.root}/a`);
    const env = { PATH: `${hostTemp.root}/a:${hostTemp.root}/b:/usr/bin:/bin` };
    expect(await world.output(`one && two && ls ${hostTemp.root}`, { env })).toBe('b\n');
  });
});

test('a settings file reaches a command without its secrets, through a link too', async () => {
  const world = await worldWithCache();
  world.host(`printf 'ignore-scripts=true\\n_authToken=made-up\\n' >~/dotfile; ln -s dotfile ~/.npmrc
    mkdir ~/.gradle; printf 'org.gradle.daemon=false\\nsigning=made-up\\n' >~/.gradle/gradle.properties`);
  expect(await world.output('cat ~/.npmrc ~/.gradle/gradle.properties')).toBe(
    'ignore-scripts=true\norg.gradle.daemon=false\n',
  );
  world.services.config.current.protected_paths.unreadable.push('~/.npmrc');
  expect(await world.output('cat ~/.npmrc')).toBe('');
  world.services.config.current.protected_paths.unreadable.push('~/.gradle/*.properties');
  expect(await world.output('cat ~/.gradle/gradle.properties')).toBe('');
});

test('no known settings file shows its login, in its usual place or a moved one', async () => {
  const world = await worldWithCache();
  const address = 'https://me:made-up@own.test/';
  const textOf = (name: string): string => {
    if (/\.(xml|Config)$/.test(name)) return `<settings><url>${address}</url></settings>`;
    if (/toml$|^\.cargo/.test(name)) return `url = "${address}"`;
    return /yml$|conda|bundle/.test(name) ? `url: ${address}` : `url=${address}`;
  };
  const names = SETTINGS_FILES.flatMap((file) => file.names);
  for (const name of names) writeFile(join(world.home, name), textOf(name));
  writeFile(join(world.home, 'moved/config.toml'), textOf('config.toml'));
  const output = await world.output(`cd; cat ${names.join(' ')} moved/config.toml`, {
    env: { CARGO_HOME: join(world.home, 'moved') },
  });
  expect(output).not.toContain('made-up');
  expect(output.match(/https:\/\/own\.test/g)).toHaveLength(names.length + 1);
});

test("a clean-up frees idle, orphaned and older caches, and never the user's own", async () => {
  const world = await worldWithCache();
  const { places } = world.services;
  world.host('mkdir ../deleted ../busy');
  await world.run(
    'head -c 100000 /dev/zero >~/.cache/big; mkdir -p ~/.cache/a/b; chmod 500 ~/.cache/a',
  );
  await world.run('true', { session: 'two', workspace: world.outside('deleted') });
  world.host('rmdir ../deleted');
  await world.start('read', { session: 'three', workspace: world.outside('busy'), stdio: 'pty' });
  const older = writeFile(join(places.cache, 'packages', digestOf('/older'), 'npm/a'), 'a');
  const cleaner = new CacheCleaner(places, world.sandbox.caches, () => []);

  const plan = await cleaner.clean({}, true);
  expect(plan.caches[0]).toMatchObject({ owner: world.workspace, owner_exists: true });
  expect(plan.bytes).toBeGreaterThan(100_000);
  expect(plan.caches.map((entry) => [entry.owner, entry.owner_exists, entry.in_use])).toEqual(
    expect.arrayContaining([
      [world.outside('deleted'), false, false],
      [world.outside('busy'), true, true],
      [undefined, false, false],
    ]),
  );
  expect(existsSync(older)).toBe(true);
  expect((await cleaner.clean({ workspace: world.workspace }, true)).caches).toHaveLength(1);
  expect((await cleaner.clean({ used_before: 0 }, true)).caches).toEqual([]);

  await cleaner.clean({}, false);
  expect((await cleaner.clean({}, true)).caches).toMatchObject([{ in_use: true }]);
  expect(readdirSync(join(places.cache, 'discarded'))).toEqual([]);
  expect(await world.output('ls ~/.cache')).toBe('tool\n');
  expect(readFileSync(join(world.home, '.cache/tool/old'), 'utf8')).toBe('host\n');
});
