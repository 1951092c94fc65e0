import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { launchCollecting } from '../../../base/process/launch-collecting';
import { createScratch } from '../../../testing/scratch';
import { isWithin } from '../real-path';
import { tempFolderOf } from '../session-folders';
import { createWorld, grant, ON_AND_OFF, writeFile } from '../testing/world';

const FOLDERS = ['home', 'home/.ssh', 'home/.ssh/old', 'home/docs', 'home/docs-old'].concat(
  ['home/.config', 'home/.config/gh', 'work', 'work/src', 'work/.claude', 'work/.claude/agents'],
  ['work/keys', 'work/keys/prod', 'deck', 'deck/state'],
);
const FILES = FOLDERS.flatMap((folder) => [`${folder}/a`, `${folder}/b`]);
const UNREADABLE = ['home/.ssh', 'home/.config/gh', 'work/keys/prod', 'deck/state'];
const READ_ONLY = ['work/.claude', 'deck'];

type Named = { access: 'read' | 'write'; name: string };

/** The rule as the operator is told it: a grant opens a protected path only from inside it. */
function promisedAccess(file: string, openings: Named[]): string {
  const reaches = ({ name }: Named, protections: string[]) =>
    isWithin(file, name) &&
    protections.every((guarded) => !isWithin(file, guarded) || isWithin(name, guarded));
  const isHidden = UNREADABLE.some((guarded) => isWithin(file, guarded));
  const reads = !isHidden || openings.some((opening) => reaches(opening, UNREADABLE));
  const writes = openings.some(
    (opening) => opening.access === 'write' && reaches(opening, [...UNREADABLE, ...READ_ONLY]),
  );
  return `${file} ${reads ? 'r' : '-'}${writes ? 'w' : '-'}`;
}

test.each(ON_AND_OFF)('grants open exactly what they name (landlock: %s)', async (landlock) => {
  const world = await createWorld({ landlock, protected_paths: { unreadable: ['keys/prod'] } });
  for (const file of FILES) writeFile(world.outside(file), 'text\n');
  const survey = `cd ..; for file in ${FILES.join(' ')}; do
    r=-; w=-; read -r <$file && r=r; : >>$file && w=w; echo "$file $r$w"
  done 2>/dev/null`;
  const named = fc.record({
    access: fc.constantFrom('read' as const, 'write' as const),
    name: fc.constantFrom(...[...FOLDERS, ...FILES].filter((name) => !name.startsWith('deck'))),
  });
  const tiers = fc.constantFrom('read-only' as const, 'workspace-write' as const);

  await fc.assert(
    fc.asyncProperty(tiers, fc.array(named, { maxLength: 4 }), async (tier, asked) => {
      const grants = asked.map(({ access, name }) => grant(access, world.outside(name)));
      const workspace: Named = { name: 'work', access: tier === 'read-only' ? 'read' : 'write' };
      const { output } = await world.run(survey, { tier, grants });
      const promised = FILES.map((file) => promisedAccess(file, [workspace, ...asked]));
      expect(output.trim().split('\n')).toEqual(promised);
    }),
    { seed: landlock ? 11 : 12, numRuns: process.env.WATCHDECK_FULL ? 1000 : 40 },
  );
});

test.each(ON_AND_OFF)(
  'a granted file is written in place, and its hint asks for the folder (landlock: %s)',
  async (landlock) => {
    const world = await createWorld({ landlock });
    const file = writeFile(join(world.home, 'notes/today'), 'old\n');
    const grants = [grant('write', file)];
    const replaced = await world.run(`sed -i s/old/new/ ${file}`, { grants });
    expect(replaced.hints[0]?.text).toContain('in place only');
    expect(replaced.hints[0]?.text).toContain(`{"write":["${world.home}/notes"]}`);
    expect((await world.run(`echo new >${file}`, { grants })).code).toBe(0);
    expect(readFileSync(file, 'utf8')).toBe('new\n');
  },
);

test('beside a granted file in a hidden folder, a write fails', async () => {
  const world = await createWorld();
  const grants = [grant('write', writeFile(join(world.home, '.ssh/known_hosts'), ''))];
  expect((await world.run('touch ~/.ssh/other', { grants })).output).toContain('Read-only');
});

test('a path that is swapped or removed after its approval does not open', async () => {
  const world = await createWorld();
  const file = writeFile(join(world.home, 'notes'), 'approved');
  writeFile(join(world.home, 'other'), 'not approved');
  const grants = [grant('write', file)];
  const spec = await world.specOf(`echo x >${file}`, { grants });
  world.host('mv ~/other ~/notes');
  expect(await launchCollecting(spec).ended).toEqual({
    kind: 'launch_failed',
    cause: expect.stringContaining(`${file} was replaced`),
  });
  await expect(world.run('true', { grants })).rejects.toThrow(`${file} was replaced`);
  rmSync(file);
  await expect(world.run('true', { grants })).rejects.toThrow(`${file} no longer exists`);
});

test("a link in the session's /tmp does not steer a grant under the host's", async () => {
  const world = await createWorld();
  const hostTemp = createScratch('/tmp');
  onTestFinished(hostTemp.remove);
  mkdirSync(world.outside('target'));
  await world.run(`ln -s ${world.outside('target')} ${hostTemp.root}`);
  const grants = [grant('read', writeFile(join(hostTemp.home, 'f'), 'text'))];
  expect((await world.run(`cat ${hostTemp.home}/f`, { grants })).output).toBe('text');
  expect(readdirSync(world.outside('target'))).toEqual([]);
  expect(readdirSync(tempFolderOf(world.services.places, 'one'))).toEqual([
    expect.stringContaining('.moved-'),
  ]);
});

test("no grant opens the host's processes", async () => {
  const world = await createWorld();
  const grants = [grant('read', `/proc/${process.pid}`)];
  await expect(world.run('true', { grants })).rejects.toThrow("the host's processes");
});
