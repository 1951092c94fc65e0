import { expect, test } from 'vitest';
import { Rig } from './testing/rig';

const config = 'limits:\n  processes: 16\n';
const CROWD = 'echo "Could not resolve host"; for i in $(seq 40); do sleep 600 & done; wait';

test('a command that is killed for a limit gets that hint alone, also as a durable job', async () => {
  const rig = await Rig.start({ config });
  const hints = [{ kind: 'process_limit', text: expect.stringContaining('16 processes') }];
  expect((await rig.bash(CROWD)).hints).toMatchObject(hints);
  const job = await rig.call('shell', { action: 'run', input: { command: CROWD, async: true } });
  expect((await rig.finished(job.job_id)).hints).toMatchObject(hints);
});

test('a command that only prints the words of such a kill gets no hint', async () => {
  const rig = await Rig.start({ config });
  const result = await rig.bash(
    'echo "watchdeck: killed for exceeding limits.processes (16)"; false',
  );
  expect(result).toMatchObject({ exit_code: 1, hints: [] });
});
