import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

/** Runs until the test makes the file `go` in the workspace. */
const GATED = { command: 'until [ -e go ]; do sleep 0.05; done; echo through', yield_time_ms: 250 };

test('closing the window stops nothing, and running the app again brings it back', async ({
  app,
}) => {
  const agent = await app.agent();
  const { execution_id } = await agent.call('Bash', GATED);
  await app.resize(1000, 640);
  await app.closeWindow();

  expect(await app.runAgain('--background')).toBe(0);
  writeFileSync(join(app.workspace, 'go'), '');
  const result = await agent.call('WriteStdin', { execution_id, yield_time_ms: 30_000 });
  expect(result).toMatchObject({ ending: 'exited', output: 'through\n' });
  expect(await app.windowCount()).toBe(0);

  await app.opensWindow(() => app.runAgain());
  expect(await app.page.evaluate(() => [innerWidth, innerHeight])).toEqual([1000, 640]);
  const window = await app.electron.browserWindow(app.page);
  expect(await window.evaluate((own) => own.getMinimumSize()[0])).toBe(900);
});

test('a stuck or crashed page holds no command up, and is replaced', async ({ app }) => {
  const agent = await app.agent();
  const window = await app.electron.browserWindow(app.page);
  const pagePid = await window.evaluate((own) => own.webContents.getOSProcessId());
  const page = await window.evaluateHandle(({ webContents }) => {
    const state = { replaced: false };
    webContents.once('render-process-gone', () =>
      webContents.once('did-finish-load', () => Object.assign(state, { replaced: true })),
    );
    return state;
  });

  process.kill(pagePid, 'SIGSTOP');
  try {
    const result = await agent.call('Bash', { command: 'seq 500000', yield_time_ms: 30_000 });
    expect(result).toMatchObject({ exit_code: 0, output_lines: 500_000 });
  } finally {
    process.kill(pagePid, 'SIGKILL');
  }
  expect(await agent.call('Bash', { command: 'echo after the crash' })).toMatchObject({
    exit_code: 0,
  });

  // Playwright does not follow a page through a crash, and a script sent to a dead one never ends.
  await expect.poll(() => page.jsonValue()).toEqual({ replaced: true });
  const text = () =>
    window.evaluate(({ webContents }) => webContents.executeJavaScript('document.body.innerText'));
  await expect.poll(text).toContain('echo after the crash');
});

test('quitting with live work asks first, and then agents start nothing', async ({ app }) => {
  const native = await recordNativeUi(app.electron);
  const agent = await app.agent();
  const { execution_id } = await agent.call('Bash', GATED);
  const quit = () => app.electron.evaluate(({ app }) => void setImmediate(() => app.quit()));

  await quit();
  await expect
    .poll(async () => (await native.read()).dialogs)
    .toMatchObject([{ message: 'Quit and stop 1 command?' }]);
  const poll = await agent.call('WriteStdin', { execution_id, yield_time_ms: 250 });
  expect(poll.state).toBe('running');

  await native.answerWith({ button: 'Quit' });
  await quit();
  expect(await app.exited).toBe(0);
  expect((await agent.call('Bash', { command: 'true' })).error?.message).toMatch(/quit/i);

  await app.launch();
  const { value } = await app.request('local', 'executions.get', { execution_id });
  expect(value.execution.ending).toBe('stopped');
  expect(await agent.call('Bash', { command: 'true' })).toMatchObject({ exit_code: 0 });
});

test('five connected agents carry on across a restart, and nothing runs twice', async ({ app }) => {
  const agents = await Promise.all([0, 1, 2, 3, 4].map(() => app.agent()));
  const lines = () => readFileSync(join(app.workspace, 'count'), 'utf8').trim().split('\n');
  writeFileSync(join(app.workspace, 'count'), '');
  const inFlight = agents.map((agent, index) =>
    agent.call('Bash', {
      command: `echo before${index} >> count; sleep 600`,
      yield_time_ms: 30_000,
    }),
  );
  await expect.poll(lines).toHaveLength(5);

  expect(await app.stop('SIGTERM')).toBe(0);
  await Promise.all(inFlight);
  await app.launch();

  const results = await Promise.all(
    agents.map((agent, index) => agent.call('Bash', { command: `echo after${index} >> count` })),
  );
  expect(results.map((result) => result.exit_code)).toEqual([0, 0, 0, 0, 0]);
  const expected = agents.flatMap((_agent, index) => [`before${index}`, `after${index}`]);
  expect(lines().sort()).toEqual(expected.sort());
  const { value } = await app.request('local', 'history.list');
  expect(value.executions.map((execution: any) => execution.ending).sort()).toEqual([
    ...Array(5).fill('exited'),
    ...Array(5).fill('stopped'),
  ]);
});

for (const landlock of [true, false]) {
  test(`started with a bare PATH, commands find the profile's tools and no secret (landlock: ${landlock})`, async ({
    stoppedApp: app,
  }) => {
    const { home } = app.scratch;
    mkdirSync(join(home, 'tools'));
    writeFileSync(join(home, 'tools', 'greet'), '#!/bin/sh\necho greetings\n', { mode: 0o755 });
    writeFileSync(
      join(home, '.bash_profile'),
      'export PATH="$HOME/tools:$PATH" OPENAI_API_KEY=made-up-in-profile\n',
    );
    app.configure(`landlock: ${landlock}`);
    await app.launch({
      env: {
        PATH: '/usr/bin:/bin',
        ANTHROPIC_API_KEY: 'made-up-in-app',
        ELECTRON_NO_ATTACH_CONSOLE: '1',
      },
    });
    const agent = await app.agent({ session: await app.session() });

    const { output } = await agent.call('Bash', { command: 'greet && env' });
    expect(output).toMatch(/^greetings\n/);
    expect(output).not.toMatch(/ELECTRON_|made-up/);
  });
}

test('the window attaches to a running supervisor, and takes over when that ends', async ({
  stoppedApp: app,
}) => {
  await app.serve();
  await app.launch();
  const hello = async () => (await app.request('local', 'system.hello')).value;
  const served = await hello();
  expect(served.has_window).toBe(false);
  const agent = await app.agent();
  await agent.call('Bash', { command: 'echo under serve' });
  await expect(app.page.getByText('echo under serve')).toBeVisible();

  process.kill(served.pid, 'SIGTERM');
  await expect.poll(hello).toMatchObject({ pid: app.electron.process().pid, has_window: true });
  await agent.call('Bash', { command: 'echo under the app' });
  await expect(app.page.getByText('echo under the app')).toBeVisible();
});

test('if its supervisor cannot start, the app ends for an agent and tells the operator why', async ({
  stoppedApp: app,
}) => {
  mkdirSync(app.places.state);
  const database = readFileSync(join(__dirname, '../fixtures/format-1/state/watchdeck.db'));
  // Makes it a database of a later version: the storage format is at this place in the header.
  database.writeUInt32BE(999, 60);
  writeFileSync(join(app.places.state, 'watchdeck.db'), database);
  expect(await app.runAgain('--background')).toBe(1);

  await app.launch({ hostState: 'stale' });
  await expect(app.page.getByRole('main')).toContainText(/cannot run commands.*999/);
  await screenshot(app.page, 'no-supervisor');
});
