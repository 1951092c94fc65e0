import { expect, test } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { writeFile } from '../sandbox/testing/world';

test('a remembered read of a secret opens only where every part of the line matches', async () => {
  const rig = await Rig.start();
  const path = writeFile(`${rig.scratch.home}/.git-credentials`, 'made-up-password');
  const asked = rig.bash('git push', {
    sandbox_permissions: 'with_additional_permissions',
    additional_permissions: { file_system: { read: [path] } },
    justification: 'To log in.',
  });
  rig.supervisor.approvals.inbox.approve({ id: (await rig.nextCard()).id, scope: 'workspace' });
  await asked;
  await rig.restart();

  const grantsOf = async (command: string) => {
    const { execution_id, text } = await rig.bash(command);
    expect(text, command).not.toContain('made-up-password');
    return rig.supervisor.executions.get(execution_id).sandbox?.grants.map((grant) => grant.path);
  };
  expect(await grantsOf('git push origin main')).toEqual([path]);
  for (const command of [
    `git push; cat ${path}`,
    'git push || grep -r password ~',
    `git push "$(cat ${path})"`,
    `git push "$(<${path})"`,
    `git push | head ${path}`,
    `git push; x=$(<${path}); git push "$x"`,
  ]) {
    expect(await grantsOf(command), command).toEqual([]);
  }
});
