import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createScratch } from '../../../testing/scratch';
import { authorityOf, createWorld, grant, writeFile } from '../testing/world';

async function worldWithBwrap(script: string) {
  const scratch = createScratch();
  const bwrap = writeFile(join(scratch.root, 'bin/bwrap'), `#!/bin/sh\n${script}`);
  chmodSync(bwrap, 0o755);
  vi.stubEnv('PATH', `${join(scratch.root, 'bin')}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { ...(await createWorld({}, scratch)), bwrap };
}

test("AppArmor's refusal gets its cause and a profile, and a new probe sees the mend", async () => {
  const complaint = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
  const world = await worldWithBwrap(`echo '${complaint}' >&2; exit 1`);
  expect(world.sandbox.health).toMatchObject({
    available: false,
    problem: {
      cause: expect.stringContaining(complaint),
      fix: expect.stringContaining(`"${process.execPath}" flags=(unconfined) {\n  userns,`),
    },
    features: { process_limit: false, memory_limit: false },
  });
  await expect(world.run('true')).rejects.toThrow('Confinement is unavailable');
  expect((await world.run('true', { direct: true })).code).toBe(0);

  rmSync(world.bwrap);
  expect((await world.sandbox.probe()).available).toBe(true);
  expect((await world.run('true')).code).toBe(0);
});

test('a missing bubblewrap is named with the way to install it', async () => {
  const world = await createWorld();
  vi.stubEnv('PATH', world.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await world.sandbox.probe()).problem?.fix).toContain('apt install bubblewrap');
});

test('an older bubblewrap confines without the flags that it lacks', async () => {
  const newer = '--bind-fd|--ro-bind-fd|--disable-userns|--overlay-src';
  const world = await worldWithBwrap(`
    if [ "$1" = --help ]; then /usr/bin/bwrap --help | /bin/grep -Ev -- '${newer}'; exit; fi
    for word; do case $word in ${newer}) echo "bwrap: Unknown option $word" >&2; exit 1; esac; done
    exec /usr/bin/bwrap "$@"`);
  expect(world.sandbox.health).toMatchObject({ available: true });
  const grants = [grant('write', writeFile(join(world.home, 'a'), ''))];
  const { output } = await world.run('touch f ~/a ~/b', { grants });
  expect(output).toMatch(/^touch: cannot touch '.*\/b': Read-only file system\n$/);
});

test('the report says what holds', async () => {
  const { sandbox } = await createWorld();
  expect(sandbox.report(authorityOf({}))).toMatchObject({ enforcement: 'full', network: false });
  expect(sandbox.report(authorityOf({ direct: true }))).toMatchObject({
    enforcement: 'none',
    network: true,
    bypass: true,
  });
  expect(sandbox.report({ ...authorityOf({}), confinement: 'scan' }).enforcement).toBe('partial');
});
