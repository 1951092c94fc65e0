import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

const BLOCKED = `#!/bin/sh
echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2
exit 1
`;

for (const landlock of [true, false]) {
  test(`a sandbox that cannot start has one screen with the cause and the fix (landlock: ${landlock})`, async ({
    stoppedApp: app,
  }) => {
    const bin = join(app.scratch.root, 'bin');
    mkdirSync(bin);
    writeFileSync(join(bin, 'bwrap'), BLOCKED, { mode: 0o755 });
    app.configure(`landlock: ${landlock}`);
    await app.launch({ env: { PATH: `${bin}:${app.env.PATH}` } });
    const { page } = app;
    await expect(page.getByRole('contentinfo')).toContainText('sandbox: unavailable');
    await expect(page.getByRole('main')).toContainText('Commands cannot be confined');

    const agent = await SocketAgent.start(app, 'blocked');
    expect(await agent.bash('true')).toMatchObject({ isError: true });
    await expect(page.getByText('This machine cannot confine commands')).toBeVisible();
    await screenshot(page, 'sandbox-banner');
    await page.getByRole('button', { name: 'Set it up' }).click();
    await expect(page.getByRole('main')).toContainText(/RTM_NEWADDR.*How to mend it.*apparmor/is);
    await screenshot(page, 'sandbox-set-up');
    await expectAccessible(page);

    rmSync(join(bin, 'bwrap'));
    await page.getByRole('button', { name: 'Check again' }).click();
    await expect(page.getByRole('contentinfo')).toContainText('sandbox: bubblewrap');
    expect(await agent.bash('true')).toMatchObject({ exit_code: 0 });
  });
}

test("a Mac's made-up status shows the profile as untried, with its probes", async ({ app }) => {
  const { page } = app;
  await page.getByRole('button', { name: 'sandbox: bubblewrap' }).click();
  const { value: snapshot } = await app.request('local', 'system.snapshot');
  const sandbox = {
    ...snapshot.status.sandbox,
    backend: 'seatbelt',
    version: undefined,
    notice: 'This profile has never run on a Mac.',
    probes: [{ claim: 'credentials are unreadable', held: true }],
  };
  const events = [{ type: 'status', status: { ...snapshot.status, sandbox } }];
  await app.electron.evaluate(
    ({ BrowserWindow }, batch) =>
      BrowserWindow.getAllWindows()[0]?.webContents.send('events', 'local', batch),
    { first: snapshot.sequence + 1, events },
  );
  await expect(page.getByRole('contentinfo')).toContainText('sandbox: seatbelt, untried');
  await expect(page.getByRole('main')).toContainText(/never run on a Mac.*are unreadable\s*held/s);
  await screenshot(page, 'sandbox-untried');
});

test('a notification that fails makes the window ask for attention', async ({ app }) => {
  const native = await recordNativeUi(app.electron);
  const flashes = await app.electron.evaluateHandle(({ BrowserWindow }) => {
    const calls: boolean[] = [];
    const window = BrowserWindow.getAllWindows()[0]!;
    window.isFocused = () => false;
    window.flashFrame = (flag) => void calls.push(flag);
    return calls;
  });
  const agent = await SocketAgent.start(app, 'waiting');
  const asked = agent.bash('true', {
    sandbox_permissions: 'require_escalated',
    justification: 'A test.',
  });
  asked.catch(() => {});
  await expect.poll(async () => (await native.read()).notifications).toHaveLength(1);
  await native.failNotification(0);
  expect(await flashes.jsonValue()).toContain(true);
});
