import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { POLL_RETENTION_MS } from '@shared/limits';
import { expect, test } from 'vitest';
import { DATABASE_FILE } from '../supervisor/base/history/state-database';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { Rig } from './testing/rig';

/** No command below holds this text, and each prints it. */
const PRINTED = '42-printed';
const LINE = '$((6 * 7))-printed';
const shell = (command: string) => ({ action: 'run', input: { command } });
const bash = (command: string, tty = false) => ({ command, tty, yield_time_ms: 30_000 });

const CALLS: [string, object][] = [
  ['Bash', bash(`echo ${LINE}`)],
  ['Bash', bash(`seq -f "%g ${LINE} é😀" 20000`)],
  ['Bash', bash(`printf "\\e[31m${LINE}\\e[0m\\r\\nhalf\\rwhole ${LINE}\\0\\xff"`)],
  ['Bash', bash(`echo ${LINE}; echo ${LINE}`, true)],
  ['Bash', bash(`seq -f "%g ${LINE}" 20000`, true)],
  ['shell', shell(`echo '"'${LINE}; echo ${LINE} >&2; echo ${LINE}`)],
  ['shell', shell(`seq -f "%g ${LINE}" 20000; seq -f "${LINE} %g" 20000 >&2`)],
  ['Eval', { expression: "(console.log(6 * 7 + '-printed'), 6 * 7 + '-printed')", mode: 'batch' }],
];

test('the database holds no output, and each result still opens as the agent got it', async () => {
  const clock = new ManualClock();
  const rig = await Rig.start({ clock });
  const given = new Map<string, string[]>();
  for (const [tool, input] of CALLS) {
    const { execution_id, text } = await rig.call(tool, input);
    expect(text).toContain(PRINTED);
    const page = await rig.call('ReadOutput', { execution_id });
    given.set(execution_id, [text, page.text]);
  }
  clock.advance(POLL_RETENTION_MS + 1);
  await rig.supervisor.retention.archivist.catchUp();

  for (const [execution_id, [first, page]] of given) {
    const records = await rig.operator('executions.toolRecords', { execution_id });
    // Delivery adds the mail to a result, which in JSON is a last field.
    expect(records.map(({ result }) => result)).toEqual([first.replace(',"notices":[]', ''), page]);
  }
  for (const suffix of ['', '-wal']) {
    expect(readFileSync(join(rig.places.state, DATABASE_FILE + suffix)).includes(PRINTED)).toBe(
      false,
    );
  }
});

test('a result whose output was deleted from outside says so', async () => {
  const rig = await Rig.start();
  const { execution_id } = await rig.bash(`echo ${LINE}`);
  rmSync(rig.supervisor.output.rawPath({ session_id: rig.sessionId, execution_id }));
  const [{ result }] = await rig.operator('executions.toolRecords', { execution_id });
  expect(result).toMatch(/exited with code 0.*missing from the disk/s);
});
