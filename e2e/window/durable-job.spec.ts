import { readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { processesWhere } from '../testing/processes';
import { expect, test } from './testing/fixtures';

function terminalsAndSocketsOf(pid: number): string[] {
  const targets = readdirSync(`/proc/${pid}/fd`).map((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return 'closed meanwhile';
    }
  });
  return targets.filter((target) => /^(socket:|\/dev\/pt)/.test(target));
}

test('a job outlives Quit and a crash of the app, and then reports its true ending', async ({
  app,
}) => {
  const agent = await app.agent();
  const shell = (action: string, input: object) => agent.call('shell', { action, input });
  const command = 'echo before; until [ -e go ]; do sleep 0.05; done; echo after; exit 5';
  const { execution_id } = await (await app.agent()).background('sleep 600', { tty: true });
  const held = terminalsAndSocketsOf((await app.call('system.hello', {})).pid);
  const { job_id } = await shell('run', { command, async: true });

  await test.step("its keeper holds none of the app's descriptors", async () => {
    const socket = app.places.socket(`job-${job_id}`);
    const [keeper] = processesWhere((line) => line.endsWith(socket));
    expect(held).toContainEqual(expect.stringContaining('/dev/pt'));
    expect(terminalsAndSocketsOf(keeper).filter((target) => held.includes(target))).toEqual([]);
  });
  await app.call('executions.stop', { execution_id });

  await app.electron.evaluate(({ app }) => void setImmediate(() => app.quit()));
  expect(await app.exited).toBe(0);
  await app.launch();
  expect(await shell('poll', { job_id })).toMatchObject({ status: 'running' });

  await app.stop('SIGKILL');
  writeFileSync(join(app.workspace, 'go'), '');
  await app.launch();
  const { notices } = await agent.call('Wait', { timeout_ms: 30_000 });
  expect(notices).toMatchObject([{ kind: 'completion', execution_id: job_id }]);
  expect(await shell('poll', { job_id })).toMatchObject({
    status: 'done',
    exit_code: 5,
    stdout: 'before\nafter\n',
  });
});
