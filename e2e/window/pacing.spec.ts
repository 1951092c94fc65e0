import type { MethodName } from '@shared/api/operator-api';
import { EventPacer } from '../../electron/main/event-pacer';
import { ManualClock } from '../../electron/supervisor/testing/manual-clock';
import { expect, test } from './testing/fixtures';
import { shareStage } from './testing/stage';

const shared = shareStage();
/** A request that came this often with nobody at the window is one that the page repeats. */
const REPEATED = 3;

function liftsPacing(request: MethodName) {
  let isSent = false;
  const pacer = new EventPacer(new ManualClock(), () => {
    isSent = true;
  });
  pacer.attend(request);
  pacer.push('local', { first: 1, events: [{ type: 'changed', topic: 'rules' }] });
  return isSent;
}

test('what the page repeats while it follows a command does not pass for the operator', async () => {
  const stage = shared();
  const agent = await stage.watch('ticking');
  const run = await agent.background('while sleep 0.1; do echo tick; done', { tty: true });
  await stage.header(run).click();
  await expect(stage.transcript.getByRole('figure', { name: 'Output' })).toContainText('tick');

  const counts = await stage.electron.evaluateHandle(({ ipcMain }) => {
    const seen: Record<string, number> = {};
    // Electron has no public way to listen in on a handler.
    const handlers = (ipcMain as any)._invokeHandlers;
    const handle = handlers.get('call');
    handlers.set('call', (event: unknown, host: string, name: string, input: unknown) => {
      seen[name] = (seen[name] ?? 0) + 1;
      return handle(event, host, name, input);
    });
    return seen;
  });
  const repeated = async () =>
    Object.entries(await counts.jsonValue())
      .filter(([, count]) => count >= REPEATED)
      .map(([name]) => name as MethodName);
  // Ports are polled most slowly, so whatever else repeats has done so by then.
  await expect.poll(repeated, { timeout: 45_000 }).toContain('ports.list');
  await stage.button('Terminal').first().click();
  await expect.poll(repeated).toContain('output.read');
  expect((await repeated()).filter(liftsPacing)).toEqual([]);
  expect(liftsPacing('executions.stop')).toBe(true);
});
