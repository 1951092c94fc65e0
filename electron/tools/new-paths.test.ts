import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from './testing/rig';

async function start() {
  const rig = await Rig.start();
  const notes = join(rig.places.home, 'notes');
  mkdirSync(notes);
  const writing = (path: string, command: string) =>
    rig.bash(command, {
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { file_system: { write: [path] } },
      justification: 'The test needs it.',
    });
  const allow = async () => rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
  return { rig, notes, writing, allow };
}

test('a grant makes the file that its card names once it is allowed, and opens nothing beside it', async () => {
  const { rig, notes, writing, allow } = await start();
  const path = join(notes, 'today.md');
  const result = writing(path, `touch ${notes}/other; echo hello >${path}`);
  expect(await rig.nextCard()).toMatchObject({ grants: { paths: [{ path, create: true }] } });
  expect(existsSync(path)).toBe(false);
  await allow();
  expect(await result).toMatchObject({ exit_code: 0, sandbox: { enforcement: 'full' } });
  expect(readFileSync(path, 'utf8')).toBe('hello\n');
  expect(readdirSync(notes)).toEqual(['today.md']);
});

test('a slash makes a folder, and a file that was meant as one does not stay in its way', async () => {
  const { notes, writing, allow } = await start();
  const path = join(notes, 'tool', 'data');
  const command = `mkdir -p ${path}/a`;
  const [asFile] = await Promise.all([writing(path, command), allow()]);
  expect(asFile.text).toContain(`ask for ${path}/ with the slash`);
  const [asFolder] = await Promise.all([writing(`${path}/`, command), allow()]);
  expect(asFolder.exit_code).toBe(0);
  expect(readdirSync(path)).toEqual(['a']);
});

test('nothing is made after a denial, or through a link that appeared after the approval', async () => {
  const { rig, notes, writing, allow } = await start();
  const denied = writing(join(notes, 'denied'), 'true');
  await rig.operator('approvals.deny', { id: (await rig.nextCard()).id });
  expect((await denied).ending).toBe('denied');

  await rig.operator('system.pause', { paused: true });
  const swapped = writing(join(notes, 'new'), 'true');
  await allow();
  renameSync(notes, `${notes}-moved`);
  symlinkSync(`${notes}-moved`, notes);
  await rig.operator('system.pause', { paused: false });
  expect((await swapped).text).toContain('was replaced after it was approved');
  expect(readdirSync(notes)).toEqual([]);
});
