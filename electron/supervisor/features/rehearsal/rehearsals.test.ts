import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { RigOptions } from '../../../tools/testing/rig';
import { networkRig, site } from '../../engine/network/testing/network-rig';
import { sessionSite } from '../../engine/network/testing/sites';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { MAX_LISTED_CHANGES } from './file-changes';

const BYPASS = { sandbox_permissions: 'require_escalated', justification: 'A test.' };

function asking(additional_permissions: object) {
  return { ...BYPASS, sandbox_permissions: 'with_additional_permissions', additional_permissions };
}

async function setUp(script = '', options?: RigOptions) {
  const world = await networkRig({}, options);
  const { rig } = world;
  const { workspace, env, home } = rig.scratch;
  const host = (text: string) =>
    execFileSync('bash', ['-ec', text], { cwd: workspace, env }).toString();
  host(script);
  /** Every name, byte, mode and time. */
  const fingerprint = (...folders: string[]) =>
    host(`tar -cP --sort=name ${workspace} ${home} ${folders.join(' ')} | sha256sum`);
  async function ask(command: string, permissions: object = BYPASS) {
    const call = rig.bash(command, permissions);
    call.catch(() => {});
    const { id } = await waitFor(() => world.cards().find((card) => card.command === command));
    return { id, call };
  }
  async function rehearse(command: string, permissions?: object) {
    return rig.operator('rehearsals.run', { id: (await ask(command, permissions)).id });
  }
  return { ...world, home, host, fingerprint, ask, rehearse };
}

const summary = ({ changes }) => changes.map(({ kind, path }) => `${kind} ${path}`);

test('it lists exactly the changes, changes nothing, and tells the agent nothing', async () => {
  const { rig, ask, fingerprint, host } = await setUp(
    'mkdir -p src/deep; echo a > src/a; echo b > src/deep/b; echo k > kept',
  );
  const before = fingerprint();
  const { id, call } = await ask('rm -rf src && echo x > NEW');
  const rehearsal = await rig.operator('rehearsals.run', { id });
  expect(rehearsal).toMatchObject({ ending: 'exited', exit_code: 0, output: '', hosts: [] });
  expect(rehearsal.changes).toEqual([
    { kind: 'deleted', path: 'src/a', diff: '-a' },
    { kind: 'deleted', path: 'src/deep/b', diff: '-b' },
    { kind: 'created', path: 'NEW', diff: '+x' },
  ]);
  expect(rehearsal.limits).toEqual([expect.stringContaining('files that are not listed here')]);
  expect(fingerprint()).toBe(before);
  expect(await rig.operator('rehearsals.get', { id })).toEqual({ state: 'done', rehearsal });
  expect((await rig.call('ListExecutions')).executions).toMatchObject([
    { state: 'awaiting_approval' },
  ]);

  await rig.operator('approvals.approve', { id });
  expect((await call).text).not.toMatch(/rehears/i);
  expect(host('ls')).toBe('NEW\nkept\n');
  await expect(rig.operator('rehearsals.get', { id })).rejects.toThrow('no open card');
});

test('every kind of change is told as it is, and a touch is none', async () => {
  const { rehearse, home } = await setUp(
    'seq 9 > edit; echo s > script; echo t > touched; echo f > swap; mkdir -p anew moved; echo 1 > anew/lost; echo 2 > anew/same; echo m > moved/file; echo secret > ~/private',
  );
  const rehearsal = await rehearse(`
    sed -i s/5/five/ edit; chmod 755 script; touch touched; rm swap; mkdir swap empty
    rm -r anew; mkdir anew; echo 2 > anew/same; mv moved there; ln -s ~/private link; mkfifo pipe
    printf 'a\\0' > binary; echo odd > $'\\xff\\n'; mkdir shut; echo h > shut/hidden; chmod 0 shut/hidden shut`);
  expect(rehearsal.changes).toEqual([
    { kind: 'deleted', path: 'anew/lost', diff: '-1' },
    { kind: 'deleted', path: 'moved/file', diff: '-m' },
    { kind: 'deleted', path: 'swap', diff: '-f' },
    { kind: 'changed', path: 'edit', diff: '@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8' },
    { kind: 'changed', path: 'script', note: 'mode 644 to 755' },
    { kind: 'created', path: 'binary', note: 'binary, 2 B' },
    { kind: 'created', path: 'empty/' },
    { kind: 'created', path: 'link', note: `link to ${home}/private` },
    { kind: 'created', path: 'pipe', note: 'a pipe or a socket' },
    { kind: 'created', path: 'shut/hidden', diff: '+h' },
    { kind: 'created', path: 'swap/' },
    { kind: 'created', path: 'there/file', diff: '+m' },
    { kind: 'created', path: '\ufffd\n', diff: '+odd' },
  ]);
});

test("it leaves alone the session's temp folder, caches and servers, and the paths it asks for", async () => {
  const { rig, rehearse, start, fingerprint, home } = await setUp(
    "mkdir ~/'o,u:t' ~/.ssh ~/.aws; echo old > ~/file; echo KEY > ~/.ssh/id; echo KEY > ~/.aws/credentials",
  );
  await (await start(`echo real > $TMPDIR/note; ${sessionSite('own')}`)).printed('listening');
  const folders = ['tmp', 'packages'].map((name) => join(rig.places.cache, name));
  const before = fingerprint(...folders);
  const rehearsal = await rehearse(
    `echo new > ~/file; touch ~/o,u:t/made ~/beside ~/.aws/made; cat ~/.ssh/id ~/.aws/credentials
     mkdir -p $npm_config_cache; echo fake | tee $TMPDIR/note /tmp/more $npm_config_cache/x /dev/shm/x; curl -s localhost:3000; echo curl $?`,
    asking({
      file_system: {
        read: [`${home}/.ssh`],
        write: ['file', 'o,u:t', '.aws'].map((name) => `${home}/${name}`),
      },
    }),
  );
  expect(summary(rehearsal)).toEqual([`changed ${home}/file`, `created ${home}/o,u:t/made`]);
  expect(rehearsal.output).toMatch(/\nfake\ncurl 7\n$/);
  expect(rehearsal.output).not.toContain('KEY');
  expect(rehearsal.limits).toEqual([
    expect.stringMatching(/could not read .*\.ssh.* write .*\.aws/),
  ]);
  expect(fingerprint(...folders)).toBe(before);
});

test("a granted file beside Watchdeck's own folders opens none of them", async () => {
  const { rig, rehearse, fingerprint } = await setUp('echo old > ../profile');
  const profile = join(rig.scratch.root, 'profile');
  const before = fingerprint(profile);
  const rehearsal = await rehearse(
    `echo new > ${profile}; touch inside $TMPDIR/scratch; ls -A ${rig.places.state}`,
    asking({ file_system: { write: [profile] } }),
  );
  expect(rehearsal.output).toBe('');
  expect(summary(rehearsal)).toEqual([`changed ${profile}`, 'created inside']);
  expect(fingerprint(profile)).toBe(before);
});

test.each([
  ['confined', {}],
  ['as a bypass', BYPASS],
])('it shows what a git command would throw away, %s', async (_how, permissions) => {
  const { rehearse, fingerprint } = await setUp(
    'git init -q; echo 1 > file; git add file; git -c user.name=a -c user.email=a@a.test commit -qm first; echo work >> file',
  );
  const before = fingerprint();
  const { changes, exit_code } = await rehearse('git reset -q --hard', permissions);
  expect(exit_code).toBe(0);
  expect(changes[0]).toEqual({
    kind: 'changed',
    path: 'file',
    diff: '@@ -1,2 +1,1 @@\n 1\n-work',
  });
  expect(fingerprint()).toBe(before);
});

test('it owns up to a failure that only its overlay causes', async () => {
  const { rehearse } = await setUp('git init -q; mkdir src; touch src/a; git add src');
  const { changes, limits } = await rehearse('git mv src lib');
  expect(changes).toEqual([]);
  expect(limits).toContainEqual(expect.stringContaining('cannot rename an existing folder'));
});

test('it names the hosts that were tried, and reaches and resolves none', async () => {
  const { rehearse, lookups, optIn, cards } = await setUp();
  const target = await site('127.0.0.1');
  await optIn();
  const network = [target.host, 'a.test'];
  const rehearsal = await rehearse(`curl -s ${target.url} https://a.test`, asking({ network }));
  expect(rehearsal.hosts).toEqual([target.host, 'a.test:443']);
  expect([target.requests, lookups]).toEqual([[], []]);
  expect(cards()).toHaveLength(1);
});

test('space, output and the list of changes are bounded', async () => {
  const { rehearse } = await setUp('echo 1 > precious', { config: 'rehearsal: {space_mb: 8}' });
  const rehearsal = await rehearse(
    'rm precious; touch f{1..700}; seq 100000; head -c 20M /dev/zero > big; touch /dev/more',
  );
  expect(rehearsal.output).toMatch(/100000\n.*No space left.*\n.*Read-only file system\n$/);
  expect(rehearsal.omitted_bytes).toBeGreaterThan(500_000);
  expect(rehearsal.counts).toEqual({ deleted: 1, changed: 0, created: 701 });
  expect(rehearsal.changes).toHaveLength(MAX_LISTED_CHANGES);
  expect(rehearsal.changes[0].path).toBe('precious');
  expect(rehearsal.limits.join()).toMatch(/filled its 8 MiB.*Only 500/);
});

test('it ends at its deadline, or with its card', async () => {
  const clock = new ManualClock();
  const { rig, ask } = await setUp('', { clock });
  const { id } = await ask('sleep 600');
  const state = async () => (await rig.operator('rehearsals.get', { id })).state;
  const first = rig.operator('rehearsals.run', { id });
  await waitFor(async () => {
    clock.advance(30_000);
    return (await state()) === 'done';
  }).catch(() => first);
  expect(await first).toMatchObject({ ending: 'timed_out' });

  const second = expect(rig.operator('rehearsals.run', { id })).rejects.toThrow('has closed');
  await waitFor(async () => (await state()) === 'running');
  await rig.operator('approvals.deny', { id });
  await second;
  expect(readdirSync(join(rig.places.cache, 'stage'), { recursive: true })).toEqual(['temp']);
});

test('where it cannot be done, it says why', async () => {
  const { rig, ask, start, optIn, cards } = await setUp();
  await optIn();
  await start('curl -s a.test');
  const hostCard = await waitFor(() => cards()[0]);
  await expect(rig.operator('rehearsals.run', { id: hostCard.id })).rejects.toThrow('not started');

  const workdir = (await rig.bash('printf %s "$TMPDIR"')).output;
  const inTemp = await ask('pwd', { ...BYPASS, workdir });
  await expect(rig.operator('rehearsals.run', { id: inTemp.id })).rejects.toThrow('temp folder');

  const { id } = await ask('true');
  rig.supervisor.sandbox.health.features.overlays = false;
  expect(await rig.operator('rehearsals.get', { id })).toEqual({
    state: 'unavailable',
    reason: expect.stringContaining('overlays'),
  });
});
