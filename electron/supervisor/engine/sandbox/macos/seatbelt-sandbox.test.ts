// The library confines with bubblewrap on Linux, so these run there too.
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PosixProcess } from '../../../base/process/portable/posix-process';
import { createScratch } from '../../../testing/scratch';
import { createWorld, grant, writeFile } from '../testing/world';
import { SeatbeltSandbox } from './seatbelt-sandbox';

const seatbeltWorld = () =>
  createWorld({}, createScratch(), {
    createSandbox: async (services) => new SeatbeltSandbox(services),
    launch: (spec, listener) => new PosixProcess(spec, listener),
  });

async function serve(text: string) {
  const server = createServer((_request, response) => response.end(text));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const fetching = (address: string) => `curl -fsS --noproxy '' http://${address}/`;

/** The helpers that this test process started in a folder. */
function helpersIn(folder: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return (
        readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('seatbelt-helper') &&
        readFileSync(`/proc/${pid}/status`, 'utf8').includes(`PPid:\t${process.pid}\n`) &&
        readlinkSync(`/proc/${pid}/cwd`) === folder
      );
    } catch {
      return false;
    }
  });
}

test('the probe runs a confined command', async () => {
  const { sandbox } = await seatbeltWorld();
  expect(await sandbox.probe()).toMatchObject({ available: true, backend: 'seatbelt' });
});

test('each tier writes only where it may', async () => {
  const { run, workspace, outside, home } = await seatbeltWorld();
  mkdirSync(join(home, '.npm/_logs'), { recursive: true });
  const allowed = 'touch made "$TMPDIR/t" && mkdir "$npm_config_cache" && exit 7';
  expect(await run(allowed)).toMatchObject({ code: 7, output: '' });
  const escaped = await run(`touch ${outside('escaped')} ~/.npm/_logs/log`);
  expect(escaped.hints).toMatchObject([{ kind: 'filesystem' }]);
  expect(await run('touch "$TMPDIR/u"', { tier: 'read-only' })).toMatchObject({ code: 0 });
  expect(await run('touch refused', { tier: 'read-only' })).toMatchObject({ code: 1 });

  expect(existsSync(outside('escaped'))).toBe(false);
  expect(readdirSync(join(home, '.npm/_logs'))).toEqual([]);
  await expect.poll(() => readdirSync(workspace)).toEqual(['made']);
});

test("credentials and Watchdeck's state are unreadable, and git's data is read-only", async () => {
  const { run, host, home, services, workspace } = await seatbeltWorld();
  const key = writeFile(join(home, '.aws/credentials'), 'made-up-key');
  const state = writeFile(join(services.places.state, 'note'), 'made-up-state');
  host('git init -q');
  const { output } = await run(`cat ${key} ${state} .git/HEAD; touch .git/planted`);
  expect(output).toContain('ref: ');
  expect(output).not.toContain('made-up');
  expect(existsSync(join(workspace, '.git/planted'))).toBe(false);
  expect((await run(`cat ${key}`, { grants: [grant('read', key)] })).output).toBe('made-up-key');
});

test("an agent client's settings cannot be planted in the workspace", async () => {
  const { run, workspace } = await seatbeltWorld();
  expect((await run('mkdir -p .codex && touch .codex/config.toml')).code).toBe(1);
  expect(existsSync(join(workspace, '.codex/config.toml'))).toBe(false);
});

test('a grant opens its path and no sibling, whatever its name holds', async () => {
  const { run, outside } = await seatbeltWorld();
  const granted = writeFile(outside("app/[id]'s.txt"), '');
  const sibling = writeFile(outside("app/i's.txt"), '');
  await run(`echo new > "${granted}"; echo new > "${sibling}"`, {
    grants: [grant('write', granted)],
  });
  expect([granted, sibling].map((path) => readFileSync(path, 'utf8'))).toEqual(['new\n', '']);
});

test('a grant that the library cannot represent is refused', async () => {
  const { run, host, workspace } = await seatbeltWorld();
  host('git init -q');
  const grants = [grant('write', join(workspace, '.git/HEAD'))];
  await expect(run('true', { grants })).rejects.toThrow('Ask for that whole folder');
});

test('the network is off until it is granted, and a host grant opens that host only', async () => {
  const { run } = await seatbeltWorld();
  const [first, second] = [await serve('first'), await serve('second')];
  expect((await run(fetching(first))).code).toBe(7);
  expect((await run(fetching(first), { network: true })).output).toBe('first');
  const both = `${fetching(first)}; ${fetching(second)}`;
  expect((await run(both, { network: [first] })).output).toMatch(/^firstcurl: .*403/);
});

test("one command cannot use another's network", async () => {
  const { start, run, workspace } = await seatbeltWorld();
  const address = await serve('reached');
  const online = await start('echo "$http_proxy" > proxy; echo ready; sleep 600', {
    network: true,
  });
  await expect.poll(online.output).toContain('ready');
  expect(readFileSync(join(workspace, 'proxy'), 'utf8')).toMatch(/^http:/);
  expect((await run(`${fetching(address)} --proxy "$(cat proxy)"`)).code).toBe(7);
});

test("the command's PATH cannot replace the programs that confine it", async () => {
  const { run, host, workspace, outside, env } = await seatbeltWorld();
  for (const name of ['env', 'bwrap']) {
    writeFile(join(workspace, 'bin', name), `#!/bin/sh\n: > ${outside('escaped')}\n`);
  }
  host('chmod +x bin/*');
  const result = await run('true', { env: { PATH: `${workspace}/bin:${env.PATH}` } });
  expect(result.code).toBe(0);
  expect(existsSync(outside('escaped'))).toBe(false);
});

test('a confined command can have a terminal', async () => {
  const { run } = await seatbeltWorld();
  expect((await run('stty size', { stdio: 'pty' })).output).toBe('40 120\r\n');
});

test('a workspace has one helper, which is replaced if it dies and ends with its sessions', async () => {
  const { run, sandbox, workspace } = await seatbeltWorld();
  await Promise.all([run('true', { session: 'a' }), run('true', { session: 'b' })]);
  const helpers = helpersIn(workspace);
  expect(helpers).toHaveLength(1);

  process.kill(Number(helpers[0]), 'SIGKILL');
  await expect.poll(() => existsSync(`/proc/${helpers[0]}`)).toBe(false);
  expect((await run('true', { session: 'a' })).code).toBe(0);

  await sandbox.release('a');
  expect(helpersIn(workspace)).toHaveLength(1);
  await sandbox.release('b');
  expect(helpersIn(workspace)).toHaveLength(0);
});

test('a helper that hangs does not hold up the end', async () => {
  const { run, sandbox, workspace } = await seatbeltWorld();
  await run('true');
  process.kill(Number(helpersIn(workspace)[0]), 'SIGSTOP');
  await sandbox.dispose();
  expect(helpersIn(workspace)).toEqual([]);
});
