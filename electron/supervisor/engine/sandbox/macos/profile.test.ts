// The text of the profile is real. No Seatbelt reads it here: a model of its rules does.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createScratch } from '../../../testing/scratch';
import { accessTo, planMounts } from '../mount-plan';
import { createWorld, grant, type RunOptions, writeFile } from '../testing/world';
import { type ProfileRequest, writeProfile } from './profile';
import type { PathAccess } from './seatbelt-plan';
import { modelOf } from './testing/profile-model';
import { launchAsOnMacOs, sandboxWithStandIn } from './testing/stand-in';

async function profileWorld() {
  const world = await createWorld({}, createScratch(), {
    createSandbox: async (services) => sandboxWithStandIn(services),
    launch: launchAsOnMacOs,
  });
  const profileOf = async (options?: RunOptions) => {
    const { wrapper, env } = await world.specOf('true', options);
    return { ...modelOf(wrapper?.argv ?? []), env };
  };
  return { ...world, profileOf };
}

function modelOfRequest(request: Partial<ProfileRequest>) {
  const paths = { sealed: [], neverWritable: [] };
  const usual = { plan: [], paths, temp: '/temp', grantedSockets: [], network: false };
  const { text, parameters } = writeProfile({ ...usual, ...request });
  const definitions = Object.entries({ ...parameters, TERMINAL: '/dev/ttys004' });
  return modelOf(['-p', text, ...definitions.flatMap((pair) => ['-D', pair.join('=')])]);
}

const ROOT: PathAccess = { kind: 'read', path: '/', isFolder: true };

describe('the generated Seatbelt profile, as a model of its rules reads it', () => {
  test('gives every path the access that the mount plan gives it', () => {
    const name = fc.constantFrom('a', 'ab', 'q") (allow default', '[id]\n');
    const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((all) => `/${all.join('/')}`);
    const effect = fc.constantFrom(
      'hide',
      'make-read-only',
      'open-for-reading',
      'open-for-writing',
    );
    const rules = fc.array(fc.record({ path, effect, isFolder: fc.constant(true) }));
    const property = fc.property(rules, fc.array(path), (rules, asked) => {
      const plan = planMounts({ rules, temp: '/temp', links: [] }).filter(
        (one) => 'isFolder' in one,
      );
      const model = modelOfRequest({ plan });
      expect(asked.map(model.accessTo)).toEqual(asked.map((one) => accessTo(plan, one)));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('lets each tier write only where it may', async () => {
    const { profileOf, workspace, outside } = await profileWorld();
    const { accessTo, env } = await profileOf();
    const writable = [workspace, env.TMPDIR, env.npm_config_cache, env.npm_config_devdir];
    for (const folder of writable) expect(accessTo(`${folder}/file`), folder).toBe('write');
    expect([outside('file'), '/private/tmp/file'].map(accessTo)).toEqual(['read', 'read']);
    expect((await profileOf({ tier: 'read-only' })).accessTo(`${workspace}/file`)).toBe('read');
  });

  test("hides credentials, also in Application Support, and Watchdeck's state", async () => {
    const { profileOf, home, services } = await profileWorld();
    const apps = ['sops', 'doctl', 'BraveSoftware', 'Chromium', 'Microsoft Edge', 'Vivaldi'];
    const stores = ['.ssh', ...apps.map((name) => `Library/Application Support/${name}`)];
    const keys = stores.map((store) => writeFile(join(home, store, 'key'), ''));
    const { state, cache } = services.places;
    const { accessTo } = await profileOf({ grants: [grant('write', home)] });
    for (const path of [...keys, `${state}/file`, `${cache}/tmp/other/file`]) {
      expect(accessTo(path), path).toBe('hidden');
    }
    const [key = ''] = keys;
    expect((await profileOf({ grants: [grant('read', key)] })).accessTo(key)).toBe('read');
  });

  test("closes git's data and missing settings, and leaves a package's files alone", async () => {
    const { profileOf, host, workspace, outside } = await profileWorld();
    host('git init -q');
    mkdirSync(outside('settings'));
    symlinkSync(outside('settings'), join(workspace, '.cursor'));
    const inside = (name: string) => join(workspace, name);
    const { accessTo } = await profileOf();
    for (const name of ['.git/config', '.codex/config.toml', '.cursor']) {
      expect(accessTo(inside(name)), name).toBe('read');
    }
    for (const name of ['.idea/a.xml', '.vscode/settings.json', '.gitmodules']) {
      expect(accessTo(inside(`node_modules/package/${name}`)), name).toBe('write');
    }
    const granted = await profileOf({ grants: [grant('write', inside('.git'), 'git')] });
    const inGit = ['.git/index', '.git/config', '.git/hooks/pre-commit'].map(inside);
    expect(inGit.map(granted.accessTo)).toEqual(['write', 'read', 'read']);
  });

  test('pins the folders above a protected path, and no others', async () => {
    const { profileOf, workspace } = await profileWorld();
    const NETRC = writeFile(join(workspace, 'a/b/netrc'), '');
    const { allows } = await profileOf({ env: { NETRC } });
    const canRemove = (name: string) => allows('file-write-unlink', join(workspace, name));
    expect(['', 'a', 'a/b', 'a/b/netrc', 'a/c'].filter(canRemove)).toEqual(['a/c']);
  });

  test("keeps Watchdeck's own paths closed, though the plan does not name them", () => {
    const plan: PathAccess[] = [ROOT, { kind: 'write', path: '/home', isFolder: true }];
    const paths = { sealed: ['/home/state'], neverWritable: ['/home/config'] };
    const { accessTo } = modelOfRequest({ plan, paths });
    const files = ['/home/state/file', '/home/config/file', '/home/file'];
    expect(files.map(accessTo)).toEqual(['hidden', 'read', 'write']);
  });

  test('opens its own terminals and no other, even where all is writable', () => {
    const { accessTo, allows } = modelOfRequest({ plan: [{ ...ROOT, kind: 'write' }] });
    expect(['/dev/ttys004', '/dev/ttys005'].map(accessTo)).toEqual(['write', 'hidden']);
    expect(allows('file-ioctl', '/dev/ttys005')).toBe(false);
    expect(allows('file-write-data', '/dev/ttys006', { isOwnPty: true })).toBe(true);
  });

  test('makes a hidden .npmrc look missing', async () => {
    const { profileOf, home } = await profileWorld();
    const target = writeFile(join(home, '.npmrc'), '');
    const rule = (await profileOf()).decidingRule('file-read-data', { target });
    expect(rule).toContainEqual(['with', 'errno', 'ENOENT']);
  });

  test.each<[Partial<ProfileRequest>, string[], boolean]>([
    [{ network: false }, [], false],
    [{ network: ['localhost:5432'] }, ['localhost:5432'], false],
    [{ network: ['example.com'], proxyPort: 4000 }, ['localhost:4000'], true],
    [{ network: true }, ['localhost:4000', 'localhost:5432', '192.0.2.1:443'], true],
  ])('opens the network as granted: %j', (request, reached, hasTrustd) => {
    const { allows } = modelOfRequest({ ...request, grantedSockets: ['/granted.sock'] });
    const targets = ['localhost:4000', 'localhost:5432', '192.0.2.1:443'];
    const canReach = (target: string) => allows('network-outbound', target);
    expect(targets.filter(canReach)).toEqual(reached);
    const sockets = ['/temp/own.sock', '/granted.sock', '/private/var/run/docker.sock'];
    expect(sockets.map(canReach)).toEqual([true, true, false]);
    expect(allows('network-inbound', 'localhost:3000')).toBe(request.network === true);
    expect(allows('mach-lookup', 'com.apple.trustd.agent')).toBe(hasTrustd);
    expect(allows('mach-lookup', 'com.apple.FSEvents')).toBe(true);
    expect(allows('mach-lookup', 'com.apple.SecurityServer')).toBe(false);
  });
});
