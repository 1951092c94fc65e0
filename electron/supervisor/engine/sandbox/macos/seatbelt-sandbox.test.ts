// The macOS branches, on Linux. A script stands in for sandbox-exec, so nothing here is confined.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Rig } from '../../../../tools/testing/rig';
import type { Services } from '../../../base/services';
import { createScratch } from '../../../testing/scratch';
import { site } from '../../network/testing/network-rig';
import { authorityOf, createWorld, writeFile } from '../testing/world';
import { modelOf } from './testing/profile-model';
import { launchAsOnMacOs, sandboxWithStandIn, standInPath } from './testing/stand-in';

vi.mock('../../../base/process/launch', async () => {
  const { PosixProcess } = await import('../../../base/process/portable/posix-process');
  return {
    launch: (...given: ConstructorParameters<typeof PosixProcess>) => new PosixProcess(...given),
  };
});
vi.mock('../create-sandbox', () => ({
  createSandbox: async (services: Services) => {
    const sandbox = sandboxWithStandIn(services);
    await sandbox.probe();
    return sandbox;
  },
}));

const standInWorld = (script?: string) =>
  createWorld({}, createScratch(), {
    createSandbox: async (services) => sandboxWithStandIn(services, script),
    launch: launchAsOnMacOs,
  });

function lastProfile(services: Pick<Services, 'places'>) {
  return modelOf(readFileSync(`${standInPath(services)}.arguments`, 'utf8').split('\0'));
}

describe('with a stand-in for sandbox-exec that confines nothing', () => {
  test('no result says full, before the probes or after they have failed', async () => {
    const { sandbox } = await standInWorld();
    expect(sandbox.report(authorityOf({})).enforcement).toBe('partial');
    const { probes = [], notice } = await sandbox.probe();
    expect(notice).toContain('without ever having run on a Mac');
    expect(probes.filter(({ held }) => held).map(({ claim }) => claim)).toEqual([
      'the workspace is writable',
      'temp files can be made',
    ]);
    expect(sandbox.report(authorityOf({}))).toMatchObject({
      enforcement: 'partial',
      caveat: expect.stringContaining('credentials are unreadable'),
    });
  });

  test('a profile that cannot be applied makes the sandbox unavailable', async () => {
    const complaint = 'sandbox-exec: sandbox_apply: Operation not permitted';
    const { sandbox } = await standInWorld(`echo '${complaint}' >&2; exit 71`);
    expect(await sandbox.probe()).toMatchObject({
      available: false,
      problem: { cause: expect.stringContaining(complaint), fix: expect.stringContaining('nest') },
    });
  });

  test("the launcher names a command's own terminal to the profile", async () => {
    const { run, services } = await standInWorld();
    const terminal = (await run('tty', { stdio: 'pty' })).output.trim();
    expect(lastProfile(services).allows('file-ioctl', terminal)).toBe(true);
    await run('true');
    expect(lastProfile(services).allows('file-ioctl', terminal)).toBe(false);
  });

  test("mktemp is given a template in the session's temp folder, unless it has one", async () => {
    const { run, services } = await standInWorld();
    const env = { PATH: '/usr/bin:/bin' };
    const line = 'echo "$TMPDIR"; mktemp -d; mktemp -t job; mktemp own.XXXXXX; command -v mktemp';
    const [temp, bare, named, own, shim = ''] = (await run(line, { env })).output.split('\n');
    expect(bare).toMatch(new RegExp(`^${temp}/tmp\\.\\w{10}$`));
    expect(named).toMatch(new RegExp(`^${temp}/job\\.\\w{10}$`));
    expect(own).toMatch(/^own\.\w{6}$/);
    expect(lastProfile(services).accessTo(shim)).toBe('read');
  });

  test("npm is pointed at the user's settings less their tokens", async () => {
    const { run, home, services } = await standInWorld();
    writeFile(join(home, '.npmrc'), 'save-exact=true\n//localhost/:_authToken=made-up\n');
    const { output } = await run('echo "$npm_config_userconfig"; cat "$npm_config_userconfig"');
    const [copy = '', ...settings] = output.trim().split('\n');
    expect(settings).toEqual(['save-exact=true']);
    expect(lastProfile(services).accessTo(copy)).toBe('read');
  });

  test("macOS's wording of a denial, printed by the test, gets the hint for it", async () => {
    const { run, host, home, workspace, outside } = await standInWorld();
    host('git init -q');
    const key = writeFile(join(home, '.aws/credentials'), '');
    const file = writeFile(outside('notes/file'), '');
    const denied = 'Operation not permitted';
    const cases: [string, string, string][] = [
      [`touch: ${file}: ${denied}`, 'filesystem', `"write":["${file}"]`],
      [
        `Error: EPERM: operation not permitted, open '${file}'`,
        'filesystem',
        `"write":["${file}"]`,
      ],
      [`cat: ${key}: ${denied}`, 'filesystem', `"read":["${key}"]`],
      [
        `fatal: Unable to create '${workspace}/.git/index.lock': ${denied}`,
        'git',
        `["${workspace}/.git"]`,
      ],
      [`error: could not lock config file .git/config: ${denied}`, 'git', 'require_escalated'],
      [`touch: ${workspace}/.git/hooks/a: ${denied}`, 'git', 'but no change to its hooks'],
      ['Error: listen EPERM: operation not permitted 0.0.0.0:3000', 'network', '"network":true'],
      ['Error: connect EPERM 127.0.0.1:5432 - Local (0.0.0.0:0)', 'network', '["localhost:5432"]'],
      [
        'curl: (7) Failed to connect to localhost port 8080 after 0 ms',
        'network',
        '["localhost:8080"]',
      ],
      ['Error: connect EPERM 192.0.2.1:443', 'network', '"network":true'],
    ];
    const hintsFor = async (SAID: string) =>
      (await run('printenv SAID; false', { env: { SAID } })).hints;
    for (const [said, kind, text] of cases) {
      expect(await hintsFor(said), said).toEqual([{ kind, text: expect.stringContaining(text) }]);
    }
    expect(await hintsFor(`chown: ${workspace}/file: ${denied}`)).toEqual([]);
    expect(await hintsFor(`bash: kill: (1) - ${denied}`)).toEqual([]);
  });

  test("host grants go through Watchdeck's proxy, on one port across restarts", async () => {
    const resolver = async () => ['127.0.0.1'];
    const rig = await Rig.start({ resolver });
    const [granted, other] = [await site('127.0.0.1'), await site('127.0.0.1')];
    const byName = `inside.test:${other.port}`;
    const withHosts = async (command: string) => {
      const result = rig.bash(command, {
        sandbox_permissions: 'with_additional_permissions',
        additional_permissions: { network: [`127.0.0.1:${granted.port}`, byName] },
        justification: 'A test.',
      });
      await rig.operator('approvals.approve', { id: (await rig.nextCard()).id, scope: 'once' });
      return (await result).text as string;
    };
    const urls = [`127.0.0.1:${granted.port}`, `127.0.0.1:${other.port}`, byName];
    const fetches = urls.map((url) => `curl -sS --noproxy '' -x "$http_proxy" http://${url}/`);
    const showProxy = 'echo "port=${https_proxy##*:} node=$NODE_USE_ENV_PROXY"';
    const text = await withHosts([showProxy, ...fetches].join('; '));
    expect(text).toMatch(
      /node=1\nsite 127.0.0.1\nWatchdeck: .*no grant.*\nWatchdeck: .*not a public address/,
    );

    const port = /port=(\d+)/.exec(text)?.[1];
    const reachesProxy = () => lastProfile(rig).allows('network-outbound', `localhost:${port}`);
    expect(reachesProxy()).toBe(true);
    await rig.bash('true');
    expect(reachesProxy()).toBe(false);

    await rig.restart();
    expect(await withHosts(showProxy)).toContain(`port=${port} `);
  });
});
