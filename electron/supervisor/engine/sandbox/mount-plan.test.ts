import { expect, test } from 'vitest';
import { bwrapArguments } from './linux/bwrap-arguments';
import { type Effect, type MountPolicy, planMounts } from './mount-plan';

function planOf(rules: [Effect, string][], links: MountPolicy['links'] = []) {
  return planMounts({
    temp: '/session',
    links,
    rules: rules.map(([effect, path]) => ({ effect, path, isFolder: !path.endsWith('rc') })),
  });
}

function summaryOf(...policy: Parameters<typeof planOf>): string[] {
  const always = ['read /', 'devices /dev', 'processes /proc', 'temp /tmp'];
  const lines = planOf(...policy).map(({ kind, path }) => `${kind} ${path}`);
  return lines.filter((line) => !always.includes(line));
}

test('a rule that changes nothing costs no mount', () => {
  expect(
    summaryOf([
      ['open-for-reading', '/etc'],
      ['make-read-only', '/opt/app'],
      ['hide', '/home/me/.ssh'],
      ['hide', '/home/me/.ssh/old'],
      ['hide', '/tmp/state'],
    ]),
  ).toEqual(['hidden /home/me/.ssh']);
});

test('every writable folder above a protected path is pinned, and no look-alike', () => {
  expect(
    summaryOf([
      ['open-for-writing', '/work'],
      ['make-read-only', '/work/a/b/hooks'],
      ['hide', '/work/a-b'],
    ]),
  ).toEqual([
    'write /work',
    'hidden /work/a-b',
    'write /work/a',
    'write /work/a/b',
    'read /work/a/b/hooks',
  ]);
});

test("a path under the host's /tmp comes without its neighbours", () => {
  expect(summaryOf([['open-for-writing', '/tmp/a/b/work']])).toEqual([
    'hidden /tmp/a',
    'write /tmp/a/b/work',
  ]);
});

test('the arguments bind by descriptor, and leave plain hiding to the init', () => {
  const plan = planOf(
    [
      ['hide', '/run'],
      ['hide', '/home/me/.netrc'],
      ['hide', '/home/me/.npmrc'],
      ['open-for-writing', '/work'],
    ],
    [{ path: '/run/current-system', target: '/store/system' }],
  );
  const bwrap = { path: '/bin/bwrap', canBindDescriptors: true, canDisableUserNamespaces: true };
  const { argv, binds, masks } = bwrapArguments({
    bwrap,
    plan,
    init: '/init',
    covers: '/covers',
  });
  expect(argv.slice(argv.indexOf('--disable-userns') + 1).join(' ')).toBe(
    [
      '--ro-bind-fd 10 / --dev /dev --proc /proc --tmpfs /run',
      '--bind-fd 11 /tmp --bind-fd 12 /work --symlink /store/system /run/current-system',
      '--remount-ro /run -- /init command',
    ].join(' '),
  );
  expect(binds.map(({ path }) => path)).toEqual(['/', '/session', '/work']);
  expect(masks).toMatchObject({
    hidden: ['/home/me/.netrc'],
    replaced: [{ path: '/home/me/.npmrc', text: '' }],
  });
});
