import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Rig } from '../../../tools/testing/rig';
import { waitFor } from '../../testing/wait-for';

const YIELD = { yield_time_ms: 250 };

/** Every launch waits for its boundary until `proceed` is called. */
async function startSlowToConfine() {
  const rig = await Rig.start();
  const { sandbox } = rig.supervisor;
  const confine = sandbox.confine.bind(sandbox);
  const { promise, resolve: proceed } = Promise.withResolvers<void>();
  const { promise: isHeld, resolve: hold } = Promise.withResolvers<void>();
  const freed = vi.fn();
  vi.spyOn(sandbox, 'confine').mockImplementation(async (...args) => {
    const confinement = await confine(...args);
    hold();
    await promise;
    return { ...confinement, conclude: freed.mockImplementation(confinement.conclude) };
  });
  const hasRun = () => existsSync(join(rig.scratch.workspace, 'made'));
  return { rig, proceed, hasRun, freed, isHeld };
}

describe('before the spawn', () => {
  test('typed input and a resize wait for the program', async () => {
    const { rig, proceed } = await startSlowToConfine();
    const command = 'read word; echo "got $word at $(stty size)"';
    const { execution_id } = await rig.bash(command, { ...YIELD, tty: true });
    await rig.operator('executions.resize', { execution_id, columns: 90, rows: 20 });
    await rig.call('WriteStdin', { execution_id, chars: 'early\n' });
    proceed();
    const { output } = await rig.call('WriteStdin', { execution_id, yield_time_ms: 30_000 });
    expect(output).toContain('got early at 20 90');
  });

  test.each([
    ['a stop', (rig, execution_id) => rig.operator('executions.stop', { execution_id })],
    ['a closed session', (rig) => rig.operator('sessions.close', { session_id: rig.sessionId })],
    ['a quit', (rig) => rig.restart()],
  ])('%s cancels the command without waiting, and nothing runs', async (_cause, end) => {
    const { rig, proceed, hasRun, freed, isHeld } = await startSlowToConfine();
    const { execution_id } = await rig.bash('touch made', YIELD);
    await isHeld;
    await end(rig, execution_id);
    expect(rig.supervisor.executions.get(execution_id).ending).toBe('cancelled');
    proceed();
    await waitFor(() => freed.mock.calls.length > 0);
    expect(hasRun()).toBe(false);
  });

  test('a quit waits until a job is with its keeper, and the job runs', async () => {
    const { rig, proceed, hasRun } = await startSlowToConfine();
    const input = { command: 'touch made; exit 4', async: true };
    const call = rig.call('shell', { action: 'run', input });
    await waitFor(() => rig.supervisor.executions.allLive()[0]);
    const restarted = rig.restart();
    proceed();
    const [{ job_id }] = await Promise.all([call, restarted]);
    expect(await rig.finished(job_id)).toMatchObject({ exit_code: 4 });
    expect(hasRun()).toBe(true);
  });
});
