import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

test('a blocked agent shows in a notification, the badge and the tray, and opens no window', async ({
  stoppedApp: app,
}) => {
  await app.launch({ background: true });
  const native = await recordNativeUi(app.electron);
  const agent = await app.agent({ session: await app.session({ name: 'shop' }) });
  const blocked = agent.call('Bash', {
    command: 'API_TOKEN=made-up echo "<a href=x>hi</a>"',
    sandbox_permissions: 'require_escalated',
    justification: 'To say hello.',
  });

  await expect.poll(native.read).toMatchObject({
    notifications: [
      {
        title: 'shop asks to run with no sandbox',
        body: 'API_TOKEN=[redacted] echo "&lt;a href=x&gt;hi&lt;/a&gt;"',
        closed: false,
      },
    ],
    badgeCount: 1,
    trayTip: 'Watchdeck: 1 waiting for you',
  });
  expect((await native.read()).trayBadgePixels).toBeGreaterThan(0);
  expect(await app.windowCount()).toBe(0);

  await app.opensWindow(() => native.clickNotification(0));
  await app.page.getByRole('button', { name: 'Deny', exact: true }).click();
  expect((await blocked).ending).toBe('denied');
  await expect.poll(native.read).toMatchObject({
    notifications: [{ closed: true }],
    badgeCount: 0,
    trayBadgePixels: 0,
    trayTip: 'Watchdeck: Nothing is running',
  });
});

test('the menu and the tray pause and stop everything, and work keeps the machine awake', async ({
  app,
}) => {
  const native = await recordNativeUi(app.electron);
  const agent = await app.agent();
  const isKeptAwake = () =>
    app.electron.evaluate(({ powerSaveBlocker }) =>
      [0, 1, 2].some((id) => powerSaveBlocker.isStarted(id)),
    );

  await app.clickMenu('pause');
  await expect.poll(native.trayItems).toContainEqual({ id: 'pause', checked: true });
  const { execution_id, state } = await agent.call('Bash', {
    command: 'sleep 600',
    yield_time_ms: 250,
  });
  expect(state).toBe('queued');
  expect(await isKeptAwake()).toBe(false);

  await native.clickTrayItem('pause');
  await expect.poll(native.read).toMatchObject({ trayTip: 'Watchdeck: 1 running' });
  await expect.poll(isKeptAwake).toBe(true);

  await native.clickTrayItem('stop-all');
  const stopped = await agent.call('WriteStdin', { execution_id, yield_time_ms: 30_000 });
  expect(stopped.ending).toBe('stopped');
  await expect.poll(isKeptAwake).toBe(false);

  await app.closeWindow();
  await app.opensWindow(() => app.clickMenu('palette'));
  await expect(app.page.getByRole('dialog')).toBeVisible();
});

test('the Help menu saves a bug report with the log of the app, or says why not', async ({
  app,
}) => {
  const native = await recordNativeUi(app.electron);
  const save = async (savePath: string, message: string) => {
    await native.answerWith({ savePath });
    await app.clickMenu('bug-report');
    await expect.poll(async () => (await native.read()).dialogs.at(-1)?.message).toBe(message);
  };
  await app.electron.evaluate(
    () =>
      void setImmediate(() => {
        throw new Error('A mistake');
      }),
  );
  await save(join(app.scratch.root, 'missing', 'report.txt'), 'The report could not be saved');
  const path = join(app.scratch.root, 'report.txt');
  await save(path, 'The report was saved');
  expect(readFileSync(path, 'utf8')).toMatch(/== Checks ==.*app\.log ==.*Error: A mistake\n +at /s);
});

test('the page can copy text, save exact output and open a local port', async ({ app }) => {
  const native = await recordNativeUi(app.electron);
  const agent = await app.agent();
  const { execution_id } = await agent.call('Bash', {
    command: 'head -c 2500000 /dev/urandom | tee expected',
    yield_time_ms: 30_000,
  });
  const save = () => app.desktop('output.save', { host: 'local', execution_id });

  expect(await save()).toEqual({ ok: true, value: null });
  await native.answerWith({ savePath: join(app.scratch.root, 'missing', 'saved.log') });
  expect((await save()).error.message).toMatch(/Could not save .*missing.*no such file/);
  const savePath = join(app.scratch.root, 'saved.log');
  await native.answerWith({ savePath });
  expect(await save()).toEqual({ ok: true, value: savePath });
  const expected = readFileSync(join(app.workspace, 'expected'));
  expect(readFileSync(savePath).equals(expected)).toBe(true);

  await app.desktop('clipboard.write', { text: 'copied' });
  expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('copied');
  await app.desktop('port.open', { port: 4321 });
  expect((await native.read()).openedUrls).toEqual(['http://localhost:4321']);
});
