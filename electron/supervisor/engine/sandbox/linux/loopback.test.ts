import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchCollecting } from '../../../base/process/launch-collecting';
import { startIdentity } from '../../../base/process/start-identity';
import { launchFromAnotherProcess } from '../../../base/process/testing/separate-launcher';
import { resolvePlaces } from '../../../base/runtime/places';
import { createScratch } from '../../../testing/scratch';
import { createSandbox } from '../create-sandbox';
import { fetchFromPort, sessionServer } from '../testing/servers';
import { authorityOf, createWorld, ON_AND_OFF, writeFile } from '../testing/world';
import { SessionLoopbacks } from './session-loopbacks';

const PORT = 3000;

async function holderOf(world: Awaited<ReturnType<typeof createWorld>>): Promise<number> {
  return (await world.specOf('true')).wrapper?.loopback?.pid ?? Number.NaN;
}

test.each(ON_AND_OFF)(
  "a session's server answers its other commands, and no other session's (landlock: %s)",
  async (landlock) => {
    const world = await createWorld({ landlock });
    const server = await world.start(sessionServer(PORT));
    await expect.poll(server.output).toContain('listening');
    expect((await world.run(fetchFromPort(PORT))).output).toBe('from the session');
    expect((await world.run(fetchFromPort(PORT), { session: 'two' })).output).toContain('refused');
  },
);

test('a helper can join the loopback unconfined', async () => {
  const world = await createWorld();
  const spec = await world.specOf(`${fetchFromPort(PORT)} >../fetched`);
  const server = await world.start(sessionServer(PORT));
  await expect.poll(server.output).toContain('listening');
  await launchCollecting({ ...spec, wrapper: { argv: [], loopback: spec.wrapper?.loopback } })
    .ended;
  expect(readFileSync(world.outside('fetched'), 'utf8')).toBe('from the session');
});

test('commands that start together share one holder, which ends with the session', async () => {
  const world = await createWorld();
  const [first, second] = await Promise.all([holderOf(world), holderOf(world)]);
  expect(second).toBe(first);
  expect(startIdentity(first)).toBeDefined();
  await world.sandbox.release('one');
  await expect.poll(() => startIdentity(first)).toBeUndefined();
});

test.each(['release', 'dispose'] as const)('%s ends a start that hangs', async (end) => {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  const [bwrap, said] = [join(scratch.root, 'bwrap'), join(scratch.root, 'pid')];
  const script = `#!/bin/sh\necho $$ >${said}.new; /bin/mv ${said}.new ${said}; exec /bin/sleep 600`;
  writeFileSync(bwrap, script, { mode: 0o755 });
  const loopbacks = new SessionLoopbacks(resolvePlaces(scratch.env));
  const refusal = loopbacks.addressOf('one', bwrap).catch((error: unknown) => error);
  await expect.poll(() => existsSync(said)).toBe(true);
  await loopbacks[end]('one');
  expect(await refusal).toMatchObject({ name: 'AbortError' });
  await expect.poll(() => startIdentity(Number(readFileSync(said, 'utf8')))).toBeUndefined();
});

test('a holder that was killed is replaced', async () => {
  const world = await createWorld();
  const stale = await world.specOf('true');
  const holder = await holderOf(world);
  process.kill(holder, 'SIGKILL');
  await expect.poll(() => startIdentity(holder)).toBeUndefined();
  expect((await launchCollecting(stale).ended).kind).toBe('launch_failed');
  expect((await world.run('true')).code).toBe(0);
});

test('the loopback outlives the supervisor only under a job, and is rejoined', async () => {
  const world = await createWorld();
  const holder = await holderOf(world);
  const keeper = launchFromAnotherProcess(await world.specOf(sessionServer(PORT)));
  const fetched = async () => (await world.run(fetchFromPort(PORT))).output;
  await expect.poll(fetched).toBe('from the session');
  await world.sandbox.dispose();

  const restarted = await createSandbox(world.services);
  const session = { id: 'one', workspace: world.workspace };
  const { wrapper, env } = await restarted.confine(session, authorityOf({}), world.env);
  const argv = ['bash', '-c', fetchFromPort(PORT)];
  const fetch = launchCollecting({ argv, cwd: '/', stdio: 'merged', wrapper, env });
  await fetch.ended;
  expect(fetch.output()).toBe('from the session');

  await restarted.dispose();
  keeper.kill('SIGKILL');
  await expect.poll(() => startIdentity(holder)).toBeUndefined();
});

test('a recorded id that now belongs to another process is not joined', async () => {
  const world = await createWorld();
  const other = await createWorld();
  const pid = await holderOf(other);
  const record = JSON.stringify({ pid, start_identity: 'an earlier boot:1' });
  writeFile(join(world.services.places.state, 'loopbacks/one'), record);
  expect(await holderOf(world)).not.toBe(pid);
});
