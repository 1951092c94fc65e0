import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Deck } from '../testing/deck';
import { SSH_ALIAS, startSshServer } from '../testing/ssh-server';
import { test as base, expect, expectAccessible, screenshot } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

const test = base.extend<{ far: Deck; ssh: Awaited<ReturnType<typeof startSshServer>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  far: async ({}, use) => {
    const far = await Deck.start();
    await use(far);
    await far.dispose();
  },
  ssh: async ({ far }, use) => {
    const ssh = await startSshServer(far.scratch);
    await use(ssh);
    ssh.close();
  },
  app: async ({ ssh, stoppedApp: app }, use) => {
    // The command line takes ssh from its own PATH, and the app from the profile's.
    app.env.PATH = `${ssh.clientBin}:${app.env.PATH}`;
    writeFileSync(join(app.scratch.home, '.bash_profile'), `PATH=${app.env.PATH}\n`);
    await app.launch();
    await use(app);
  },
});

/** Counts in its terminal until the file `stop` appears, then says how far it got. */
const COUNTER = `read -r word; n=0
until [ -e stop ]; do n=$((n + 1)); printf '%s ' $n; sleep 0.1; done; echo "$word at $n"`;

test('a host over ssh works in the window, and catches up after its link is cut', async ({
  app,
  far,
  ssh,
}) => {
  const { page } = app;
  const host = page.getByRole('region', { name: 'build', exact: true });
  const terminal = page.getByRole('region', { name: 'Terminal' }).locator('.xterm-rows');
  const agent = await far.agent({ session: await far.session({ name: 'nightly' }) });
  const counter = await agent.background(COUNTER, { tty: true });

  await test.step('the open window notices a host that the command line adds', async () => {
    await app.cli(['host', 'add', 'build', SSH_ALIAS]);
    await host.getByRole('button', { name: /nightly/ }).click();
    await page.getByRole('button', { name: 'Terminal', exact: true }).first().click();
    await terminal.click({ force: true });
    await page.keyboard.type('done\n');
    await expect(terminal).toContainText('1 2 3');
  });

  await test.step('a cut in mid-stream marks it stale, and the brake says so', async () => {
    const native = await recordNativeUi(app.electron);
    ssh.cut();
    await expect(host.getByText('stale')).toBeVisible();
    await expect(page.getByRole('button', { name: /^Mode/ })).toBeDisabled();
    // One is the terminal's, and one the dock's.
    await expect(
      page.getByRole('button', { name: 'Stop', exact: true, disabled: true }),
    ).toHaveCount(2);
    await app.clickMenu('stop-all');
    await expect.poll(native.read).toMatchObject({
      dialogs: [{ detail: expect.stringContaining('build is not connected') }],
    });
    await screenshot(page, 'remote-stale');
    await expectAccessible(page);
  });

  await agent.bash('echo while away');
  const outside = join(far.scratch.home, 'allowed');
  const asked = agent.bash(`touch ${outside}`, {
    sandbox_permissions: 'require_escalated',
    justification: 'It lies outside the workspace.',
  });
  await far.nextCard();

  await test.step('it comes back with what happened meanwhile, once', async () => {
    ssh.mend();
    await page.getByRole('button', { name: 'Allow once' }).click();
    expect((await agent.pollUntil(await asked)).outcome).toBe('success');
    expect(existsSync(outside)).toBe(true);
    await expect(page.getByText('echo while away')).toHaveCount(1);

    writeFileSync(join(far.workspace, 'stop'), '');
    const { output } = await agent.pollUntil(counter);
    const last = Number(/done\s*at\s*(\d+)/.exec(output)?.[1]);
    const numbers = Array.from({ length: last }, (_, index) => index + 1).join('');
    // A row can wrap at a space, which then is not drawn.
    const shown = async () => (await terminal.innerText()).replace(/\s/g, '');
    await expect.poll(shown).toBe(`done${numbers}doneat${last}`);
    await screenshot(page, 'remote-caught-up');
  });

  await test.step('its history is searched, read and cleaned up from here', async () => {
    await app.clickMenu('history');
    await expect(page.getByText('Nothing has run yet')).toBeVisible();
    await page.getByRole('combobox', { name: 'Host' }).selectOption('build');
    await expect(page.getByRole('list', { name: 'Executions' }).locator('> li')).toHaveCount(3);
    await page.getByRole('searchbox').fill('while aw.y');
    await page.getByRole('button', { name: 'Output', exact: true }).click();
    await page.getByRole('checkbox', { name: 'Regular expression' }).check();
    await page.getByRole('button', { name: '1 while away' }).click();
    await expect(page.locator('[aria-current="location"]')).toHaveText('while away');
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Clean up…' }).click();
    await page.getByRole('dialog').getByRole('combobox').selectOption({ label: 'At any time' });
    await page.getByRole('button', { name: /^Remove [1-9]/ }).click();
    await expect.poll(() => far.call('storage.usage', {})).toMatchObject({ output_bytes: 0 });
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('History says when it is stale, and fills again on Reconnect', async () => {
    ssh.cut();
    await expect(page.getByRole('main')).toContainText(
      /build is out of reach.*stale.*cannot be read now/,
    );
    await screenshot(page, 'history-stale');
    ssh.mend();
    // The link may come back by itself first, and the button then goes.
    await page
      .getByRole('button', { name: 'Reconnect' })
      .click({ timeout: 2000 })
      .catch(() => {});
    await expect(page.getByRole('button', { name: 'Clean up…' })).toBeVisible();
  });

  await test.step("a dialog names the host, and the palette searches the selected session's", async () => {
    await app.clickMenu('permissions');
    await page.getByRole('button', { name: /^Add (a )?rule/ }).click();
    await expect(page.getByRole('dialog', { name: 'Add a rule on build' })).toBeVisible();
    await page.keyboard.press('Escape');
    await page.getByRole('combobox', { name: 'Host' }).selectOption('local');
    await app.clickMenu('palette');
    await page.getByRole('dialog').getByRole('combobox').fill('/history away');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('combobox', { name: 'Host' })).toHaveValue('build');
  });

  await test.step('its history stays there, and removing it stops nothing', async () => {
    expect((await app.request('build', 'history.list')).value.executions).toHaveLength(3);
    expect(await app.json('history')).toEqual([]);
    const { execution_id } = await agent.background('sleep 600');
    await app.cli(['host', 'remove', 'build']);
    await expect(host).toBeHidden();
    await expect.poll(ssh.openLines).toBe(0);
    expect(await far.call('executions.live', {})).toMatchObject([{ execution_id }]);
  });
});

test('a host added in the window says why it is refused, and is kept over a restart', async ({
  app,
  ssh,
}) => {
  ssh.forgetHostKey();
  await app.page.getByRole('button', { name: 'Add a host' }).click();
  await app.page.getByLabel('Name').fill('build');
  await app.page.getByLabel('SSH destination').fill(SSH_ALIAS);
  await app.page.getByRole('button', { name: 'Add host', exact: true }).click();
  await expect(app.page.getByText(`The host key of ${SSH_ALIAS} is not known yet`)).toBeVisible();
  await screenshot(app.page, 'remote-refused');

  ssh.trustHostKey();
  await app.restart();
  await expect.poll(() => app.host('build')).toMatchObject({ state: 'connected' });
  await app.stop();
  await expect.poll(ssh.openLines).toBe(0);
});
