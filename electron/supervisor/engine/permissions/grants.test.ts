import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { warningsOf } from '@shared/display/card-warnings';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hostIncludes, normalizeNetwork } from './hosts';
import { World } from './testing/world';

describe('network', () => {
  test("the card says what the host's own network includes", async () => {
    const world = await World.create();
    const warnings = () => world.card('curl a', { request: { network: true } }).warnings.join();
    expect(warnings()).toMatch(/this machine's services.*leaves out the servers/);
    expect(warnings()).not.toContain('X11');
    world.health.features.abstract_socket_scope = false;
    expect(warnings()).toMatch(/X11.*partial/);
  });

  test('the card says that a local service opens for the whole session', async () => {
    const card = (await World.create()).card('psql', { request: { network: ['localhost:5432'] } });
    expect(card.warnings.join()).toContain('localhost:5432 is opened for the whole session');
  });

  test('hosts are shown as they will be compared', () => {
    const given = [
      'Example.COM.',
      'example.com',
      '*.a.test:08443',
      'еxample.com',
      '0x7f.1:80',
      '[::1]:80',
    ];
    expect(normalizeNetwork(given)).toEqual([
      'example.com',
      '*.a.test:8443',
      'xn--xample-2of.com',
      '127.0.0.1:80',
      '[::1]:80',
    ]);
  });

  test.each([
    '',
    '*',
    '*.com',
    'a.*.test',
    'https://a.test',
    'a.test/b',
    'u@a.test',
    'a.test:0',
    'a.test:70000',
    'a b',
    'localhost',
  ])('%j is no destination', (host) => {
    expect(() => normalizeNetwork([host])).toThrow('Write host, *.host or host:port');
  });

  test.each([
    ['a.test', 'a.test:443', true],
    ['a.test:443', 'a.test', false],
    ['a.test', 'b.a.test', false],
    ['a.test', '*.a.test', false],
    ['*.a.test', 'b.a.test', true],
    ['*.a.test', 'a.test', false],
    ['*.a.test', 'evila.test', false],
  ])('%s includes %s: %s', (granted, wanted, included) => {
    expect(hostIncludes(granted, wanted)).toBe(included);
  });
});

describe('paths', () => {
  test("a card shows a link's real target, and that it holds credentials", async () => {
    const world = await World.create();
    const key = world.file('home/.ssh/id');
    const link = world.path('work/notes');
    symlinkSync(key, link);
    const card = world.card('cat notes', { request: { read: [link] } });
    expect(card.grants.paths).toMatchObject([{ path: key, requested: link, scope: 'file' }]);
    expect(card.warnings.join()).toMatch(/notes leads to .*\.ssh\/id.*credentials/);
  });

  test('a folder is disclosed as a tree, less what is protected in it', async () => {
    const world = await World.create();
    const card = world.card('ls', { request: { read: [world.path('home')] } });
    expect(card.grants.paths).toMatchObject([{ scope: 'tree' }]);
    expect(card.warnings.join()).toContain('stay protected');
  });

  test('a write of the home folder is disclosed as a way out of the sandbox', async () => {
    const world = await World.create();
    world.file('home/notes/first');
    const warnings = (name: string) =>
      world.card('true', { request: { write: [world.path(name)] } }).warnings.join();
    expect(warnings('home')).toContain('can later run outside the sandbox');
    expect(warnings('home/notes')).not.toContain('outside the sandbox');
  });

  test('one file is writable in place only, and the card offers its folder', async () => {
    const world = await World.create();
    const file = world.file('data/app/settings');
    const card = world.card('sed -i s/a/b/ settings', { request: { read: [file], write: [file] } });
    expect(card.grants.paths).toMatchObject([{ access: 'write', scope: 'file' }]);
    expect(warningsOf(card).join()).toContain('needs its folder');
    expect(card.containing_trees?.[file]?.[0]).toBe(dirname(file));

    const elsewhere = { trees: { [file]: world.path('home') } };
    expect(() => world.approve(card, elsewhere)).toThrow('Choose one of');
    const answer = world.approve(card, { trees: { [file]: dirname(file) }, scope: 'session' });
    const grants = { paths: [{ path: dirname(file), scope: 'tree', access: 'write' }] };
    expect(answer).toMatchObject({ authority: { grants }, decision: { grants } });
    expect(world.permissions.rules.list()).toMatchObject([{ grants }]);
  });

  test('no tree is offered that would leave the path itself closed', async () => {
    const world = await World.create();
    const key = world.file('home/.ssh/id');
    const card = world.card('cat', { request: { read: [key] } });
    expect(card.containing_trees?.[key]).toEqual([dirname(key)]);
  });

  test('a socket is granted by name, with a warning', async () => {
    const world = await World.create();
    const server = createServer().listen(world.path('service.sock'));
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const card = world.card('client', { request: { write: [world.path('service.sock')] } });
    expect(card.grants.paths).toMatchObject([{ scope: 'socket' }]);
    expect(card.warnings.join()).toContain('outside the sandbox');
  });

  test('a missing path is asked for by itself, unless the tier covers it', async () => {
    const world = await World.create();
    const writing = (path: string) => world.card('touch', { request: { write: [path] } });
    const path = world.path('home/a/b');
    expect(writing(path).grants.paths).toMatchObject([{ path, scope: 'file', create: true }]);
    expect(writing(`${path}/`).grants.paths).toMatchObject([{ path, scope: 'tree', create: true }]);
    expect(writing(path).containing_trees?.[path]).not.toContain(dirname(path));
    expect(writing(world.path('work/.claude/settings.json')).warnings.join()).toContain(
      'protected',
    );
    const covered = { request: { write: [world.path('work/dist/new')] } };
    expect(world.action('touch', covered)).toBe('allow');
    expect(() => world.judge('cat', { request: { read: [path] } })).toThrow('does not exist');
  });

  test("no grant opens Watchdeck's state, or makes its configuration writable", async () => {
    const world = await World.create();
    const { state } = world.services.places;
    const config = world.file('deck/config.yml');
    symlinkSync(state, world.path('work/link'));
    const asking = (request: object) => () => world.judge('x', { request });
    expect(asking({ read: [state] })).toThrow('no grant opens');
    expect(asking({ read: [world.path('work/link')] })).toThrow('no grant opens');
    expect(asking({ write: [config] })).toThrow('no grant makes writable');
    expect(asking({ write: ['/'] })).toThrow('cannot be granted');
    expect(asking({ read: ['relative'] })).toThrow('not an absolute path');
    expect(asking({ read: Array(65).fill(config) })).toThrow('at most 64');
    expect(world.action('x', { request: { read: [config] } })).toBe('ask');
  });

  test('an approval opens what the card shows, which is what the request leads to', async () => {
    const world = await World.create();
    for (const name of ['data/a/f', 'data/b/f', 'data/f', 'data/a/b/f']) world.file(name);
    mkdirSync(world.path('data/b/a'));
    symlinkSync('a/b', world.path('data/link'));
    symlinkSync('../f', world.path('data/a/link'));
    symlinkSync(world.services.places.state, world.path('data/b/link'));
    const segments = fc.array(fc.constantFrom('a', 'b', 'f', 'link', '..', '.'), { maxLength: 3 });
    const paths = fc.array(
      segments.map((parts) => [world.path('data'), ...parts].join('/')),
      { maxLength: 2 },
    );
    // The kernel resolves the part that exists, and the rest is what a grant would make.
    const leadsTo = (path: string) =>
      path.split('/').reduce((folder, name) => {
        const next = join(folder, name);
        return existsSync(next) ? realpathSync.native(next) : next;
      }, '/');
    let approved = 0;
    const property = fc.property(paths, paths, (read, write) => {
      const call = { request: { read, write, network: ['a.test'] } };
      try {
        world.judge('tool', call);
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid_grant' });
        return;
      }
      const card = world.card('tool', call);
      expect(world.approve(card)).toMatchObject({
        authority: { grants: card.grants, bypass: false },
      });
      expect(card.grants.network).toEqual(['a.test']);
      for (const { access, path, create } of card.grants.paths) {
        const named = access === 'write' ? write : read;
        expect(named.map(leadsTo)).toContain(path);
        expect(create === true).toBe(access === 'write' && !existsSync(path));
        expect(create === true || existsSync(path)).toBe(true);
        expect(join(path, '/').startsWith(world.services.places.state)).toBe(false);
        approved += 1;
      }
    });
    fc.assert(property, { seed: 5, numRuns: 250 });
    expect(approved).toBeGreaterThan(50);
  });
});
