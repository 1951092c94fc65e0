import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HostBook } from '../../../gateway/remote/host-book';
import { Rig } from '../../../tools/testing/rig';
import { configPath, tasksPath } from '../../base/config/config-path';

const commentsIn = (path: string) => readFileSync(path, 'utf8').match(/#.*/g);

test.each(['    ', '  ', '      ', ''])(
  'removing a task keeps the comments of the others, with its last line indented by %j',
  async (indent) => {
    const rig = await Rig.start();
    const path = tasksPath(rig.places);
    const task = (name: string) =>
      `  # About ${name}\n  - name: ${name}\n    workspace: /\n    command: date # Own ${name}\n${indent}# every: 1h\n\n`;
    for (const name of ['a', 'b', 'c']) {
      writeFileSync(path, `tasks:\n${['a', 'b', 'c'].map(task).join('')}# The end\n`);
      const others = commentsIn(path)?.filter((comment) => comment !== `# Own ${name}`);
      await rig.operator('tasks.remove', { name });
      expect(commentsIn(path)).toEqual(others);
    }
  },
);

test('revoking a rule keeps the comments above it, and the line endings', async () => {
  const lines = [
    'rules:',
    '  deny:',
    '    - a',
    '    # Clouds',
    '    # - old',
    '    - b',
    '    - c',
  ];
  const rig = await Rig.start({ config: `${lines.join('\r\n')}\r\n` });
  const rules = await rig.operator('rules.list', {});
  const { id } = rules.find((rule) => 'pattern' in rule && rule.pattern === 'b') as { id: string };
  await rig.operator('rules.remove', { id });
  expect(readFileSync(configPath(rig.places), 'utf8')).toBe(
    `${lines.filter((line) => line !== '    - b').join('\r\n')}\r\n`,
  );
});

test('removing a host goes through a linked hosts.json, which no command can write', async () => {
  const rig = await Rig.start();
  const book = new HostBook(rig.places);
  const target = join(rig.scratch.workspace, 'hosts.json');
  writeFileSync(target, JSON.stringify(['a', 'b'].map((name) => ({ name, command: 'true' }))));
  symlinkSync(target, book.path);
  book.remove('a');
  expect(lstatSync(book.path).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(target, 'utf8'))).toMatchObject([{ name: 'b' }]);
  expect(await rig.bash('test -w hosts.json')).toMatchObject({ exit_code: 1 });
});

test('a rename that widens the tier leaves a lasting alert, unless it was confirmed', async () => {
  const rig = await Rig.start();
  for (const name of ['a-opensource-task', 'b-opensource-task']) {
    await rig.operator('tasks.add', { name, workspace: rig.scratch.workspace, command: name });
  }
  const confirmed_tier = (await rig.operator('tasks.tier', { name: 'a' })).tier;
  const changes = { name: 'a' };
  await rig.operator('tasks.update', { name: 'a-opensource-task', changes, confirmed_tier });
  await rig.operator('tasks.update', { name: 'b-opensource-task', changes: { name: 'b' } });
  await rig.restart();
  const inbox = await rig.operator('inbox.list', {});
  expect(inbox).toMatchObject([
    { kind: 'alert', text: expect.stringContaining('to b, and so runs as workspace-write') },
  ]);
  await rig.operator('inbox.dismiss', { id: inbox[0]?.id as string });
  await rig.restart();
  expect(await rig.operator('inbox.list', {})).toEqual([]);
});

test('a task does not follow a link that an agent put in place of its workspace', async () => {
  const rig = await Rig.start();
  const workspace = join(rig.scratch.workspace, 'web');
  for (const folder of [workspace, join(rig.scratch.root, 'other')]) mkdirSync(folder);
  await rig.operator('tasks.add', { name: 'build', workspace, command: 'touch made' });
  await rig.bash('mv web old && ln -s ../other web');
  expect(await rig.operator('tasks.run', { name: 'build', wait: true })).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('an agent could have made'),
  });
});
