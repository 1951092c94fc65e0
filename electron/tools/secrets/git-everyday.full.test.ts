import { expect, test } from 'vitest';
import { startWithRemote } from './testing/git-remote';

test.for(['https', 'ssh'] as const)(
  'a large push, a pull, a merge, a tag and a deletion each take one card over %s',
  async (transport) => {
    const { sh, folder, allowed, secrets, expectNowhere } = await startWithRemote(transport);
    const succeeds = async (command: string, input = {}) => {
      const { card, result } = await allowed(command, { yield_time_ms: 30_000, ...input });
      expect(result, result.text).toMatchObject({ exit_code: 0 });
      expect(result.output).not.toContain('fatal');
      return card;
    };
    const servedRefs = () => sh(`git -C ${folder}/one.git for-each-ref --format='%(refname)'`);
    await succeeds('git push -u origin main');
    sh('head -c 3000000 /dev/urandom > large');
    await succeeds('git add large && git commit -qm large && git push');

    sh(`git clone -q ${folder}/one.git ~/colleague; git commit -q --allow-empty -m mine
      cd ~/colleague; git commit -q --allow-empty -m theirs; git push -q`);
    await succeeds('git pull --no-rebase --no-edit');
    sh('git tag -a v1 -m v1; git branch side');
    await succeeds('git push origin main side v1');
    expect(sh(`git -C ${folder}/one.git rev-parse main`)).toBe(sh('git rev-parse main'));
    expect(servedRefs()).toContain('refs/heads/side');

    expect(await succeeds('git push origin --delete side')).toMatchObject({
      remember: undefined,
      push: { sends: 'the deletion of side' },
    });
    expect(servedRefs()).toBe('refs/heads/main\nrefs/tags/v1\n');
    expectNowhere(...secrets);
  },
);

test('a helper with no login, and a password that the server refuses, are each named', async () => {
  const { sh, base, allowed, served } = await startWithRemote('https');
  sh(': > ~/.git-credentials');
  expect((await allowed('git push origin main')).result.text).toContain('has no login for');
  sh(`echo ${base.replace('//', '//me:out-of-date-1@')} > ~/.git-credentials`);
  expect((await allowed('git push origin main')).result.text).toContain('Authentication failed');
  expect(served()).toBe('');
});

test.for(['https', 'ssh'] as const)(
  'a private submodule that no card could name gets a hint, which cures it over %s',
  async (transport) => {
    const { sh, base, folder, allowed } = await startWithRemote(transport);
    const addSubmodule = (path: string, name: string) =>
      `git -c protocol.file.allow=always submodule -q add ${folder}/${name} ${path}
      git submodule -q set-url ${path} ${base}/${name}; git commit -qam ${path}`;
    sh(`git clone -q ${folder}/two.git ~/library; cd ~/library
      ${addSubmodule('inner', 'two.git')}; git push -q ${folder}/one.git main; cd -
      ${addSubmodule('library', 'one.git')}; git submodule -q deinit library; rm -rf .git/modules`);
    const slow = { yield_time_ms: 30_000 };
    const { result } = await allowed('git submodule update --init --recursive', slow);
    const cure = /Run `(.*)`, whose card names it/.exec(result.text)?.[1];
    expect(cure, result.text).toBeDefined();
    const cured = (await allowed(cure as string, slow)).result;
    expect(cured.exit_code, cured.text).toBe(0);
    expect(sh('git -C library/inner log --format=%s')).toBe('two\none\n');
  },
);
