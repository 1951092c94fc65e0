import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './testing/fixtures';

test('a job outlives Quit and a crash of the app, and then reports its true ending', async ({
  app,
}) => {
  const agent = await app.agent();
  const shell = (action: string, input: object) => agent.call('shell', { action, input });
  const command = 'echo before; until [ -e go ]; do sleep 0.05; done; echo after; exit 5';
  const { job_id } = await shell('run', { command, async: true });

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
