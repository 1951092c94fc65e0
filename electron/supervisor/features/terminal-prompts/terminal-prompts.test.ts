import { expect, test } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { ManualClock } from '../../testing/manual-clock';
import { waitFor } from '../../testing/wait-for';
import { AGENT_TURN_MS, QUIET_MS } from './terminal-prompts';

test.each([
  ['[sudo] password for ada: ', QUIET_MS],
  ['Enter passphrase for key: ', QUIET_MS],
  ['Overwrite notes.md? ', AGENT_TURN_MS],
  ['Continue [y/N] ', AGENT_TURN_MS],
  ['>>> ', undefined],
  ['Which one?\\n', undefined],
])('a terminal that stands still at %j needs the operator after %s ms', async (prompt, after) => {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const { executions, approvals, observer } = rig.supervisor;
  const opened = new Promise<any>((resolve) => observer.screenOpened.on(resolve));
  rig.bash(`printf '${prompt}'; read -s; echo thanks; sleep 600`, { tty: true }).catch(() => {});
  const { live, screen } = await opened;
  await waitFor(() => screen.parsedBytes > 0);
  clock.advance((after ?? AGENT_TURN_MS) - 1);
  expect(approvals.items.list()).toEqual([]);
  clock.advance(1);
  const { execution_id } = live.record;
  const item = { kind: 'terminal', execution_id, text: prompt.trim() };
  expect(approvals.items.list()).toMatchObject(after ? [item] : []);

  await rig.operator('executions.type', { execution_id, chars: 'made-up\n' });
  await expect.poll(() => approvals.items.list()).toEqual([]);
  await executions.stop(execution_id);
});
