import { dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { condaTool } from '../../build/testing/tools';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { compare, quietly } from './testing/comparison';

const SLOW = { timeout: 600_000 };
const FNM_NODE = '22.12.0';

async function withPnpm() {
  const both = await compare({ programs: ['pnpm'] });
  for (const name of ['one', 'two']) {
    both.registry.addNpmPackage(
      { name, version: '1.0.0' },
      { 'index.js': `console.log('${name}')` },
    );
  }
  await both.prepare(`echo registry=${both.registry.site.url}/ >~/.npmrc
    echo '{"dependencies":{"one":"1.0.0"}}' >package.json`);
  return both;
}

describe('pnpm', SLOW, () => {
  test.each([true, false])(
    'needs one card, for the registry (with a store: %s)',
    async (hasStore) => {
      const both = await withPnpm();
      if (hasStore) await both.prepare('pnpm install');
      const listing = 'find ~ -type f | sort | xargs cksum';
      const before = await both.onHost(listing);
      const line = `${quietly('pnpm install')} && ${quietly('pnpm add two')} && node -r one -r two -e ''`;
      await both.expectAlike(line, 'one\ntwo\n', both.registryGrant);
      expect(await both.onHost(listing)).toEqual(before);
    },
  );

  test("installs from the user's store with no network, in a subfolder too", async () => {
    const both = await withPnpm();
    await both.prepare('mkdir web; mv package.json web; cd web; pnpm install; rm -r node_modules');
    both.registry.site.close();
    await both.expectAlike(
      `cd web && ${quietly('pnpm install')} && node -r one -e '' && ls -A ..`,
      'one\nweb\n',
    );
  });

  test('says at a yield that the network is off, and the request cures it', async () => {
    const both = await withPnpm();
    const { execution_id, state, hints, text } = await both.rig.bash('pnpm add two | tail', {
      yield_time_ms: 500,
    });
    expect({ state, hints }).toMatchObject({ state: 'running', hints: [{ kind: 'network' }] });
    expect(text).toContain('The network is off');
    await both.rig.call('StopExecution', { execution_id });
    const { request } = await both.inside('pnpm add two --fetch-retries 0 | tail');
    await both.expectAlike(`${quietly('pnpm add two')} && node -r two -e ''`, 'two\n', request);
  });
});

test('Corepack runs the package manager that the user downloaded', SLOW, async () => {
  const both = await compare({
    programs: ['corepack'],
    variables: ({ site }) => ({
      COREPACK_NPM_REGISTRY: site.url,
      COREPACK_INTEGRITY_KEYS: '0',
      COREPACK_DEFAULT_TO_LATEST: '0',
    }),
  });
  const manifest = { name: 'pnpm', version: '9.0.0', bin: { pnpm: 'bin/pnpm.cjs' } };
  both.registry.addNpmPackage(manifest, { 'bin/pnpm.cjs': 'console.log("the pinned one")' });
  await both.prepare(`echo '{"packageManager":"pnpm@9.0.0"}' >package.json; corepack pnpm`);
  both.registry.site.close();
  await both.expectAlike('corepack pnpm', 'the pinned one\n');
});

test("fnm's Node is the one that runs", SLOW, async () => {
  // The sandbox replaces /tmp as it does /run/user, where a test may not write.
  const runtime = createScratch('/tmp');
  onTestFinished(runtime.remove);
  const both = await compare({
    programs: ['fnm'],
    variables: () => ({ XDG_RUNTIME_DIR: runtime.root }),
  });
  const installation = dirname(await condaTool('nodejs', FNM_NODE));
  await both.prepare(`version=~/.local/share/fnm/node-versions/v${FNM_NODE}; mkdir -p $version
    ln -s ${installation} $version/installation; fnm default ${FNM_NODE}`);
  expect((await both.inside('node -v')).output).not.toContain(FNM_NODE);
  const activate = 'eval "$(fnm env --shell bash)"';
  const { output: PATH } = await both.onHost(`${activate}; printf %s "$PATH"`);
  expect(PATH.startsWith(runtime.root)).toBe(true);
  await both.attach({ PATH });
  const control = await both.outside(`${activate}; node -v`);
  expect(await both.inside('node -v')).toMatchObject({ ...control, output: `v${FNM_NODE}\n` });
});
