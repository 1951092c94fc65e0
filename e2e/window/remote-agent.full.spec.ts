import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  makeRepository,
  withStandInClient,
} from '../../electron/supervisor/features/hosting/testing/repository';
import { Deck } from '../testing/deck';
import { SSH_ALIAS, startSshServer } from '../testing/ssh-server';
import { test as base, expect, screenshot, useTheme } from './testing/fixtures';

const PATIENCE = { timeout: 60_000 };

const test = base.extend<{ far: Deck; ssh: Awaited<ReturnType<typeof startSshServer>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  far: async ({}, use) => {
    const far = new Deck();
    makeRepository(far.scratch);
    const { PATH } = withStandInClient(far.scratch);
    writeFileSync(join(far.scratch.home, '.bash_profile'), `PATH=${PATH}\n`);
    await far.serve();
    await use(far);
    await far.dispose();
  },
  ssh: async ({ far }, use) => {
    const ssh = await startSshServer(far.scratch);
    await use(ssh);
    ssh.close();
  },
});

test('an agent is started on a remote host, and its terminal works over a link that is cut', async ({
  stoppedApp: app,
  far,
  ssh,
}) => {
  test.setTimeout(240_000);
  app.env.PATH = `${ssh.clientBin}:${app.env.PATH}`;
  writeFileSync(join(app.scratch.home, '.bash_profile'), `PATH=${app.env.PATH}\n`);
  await app.launch();
  const { page } = app;
  await useTheme(page, 'light');
  await app.cli(['host', 'add', 'build', SSH_ALIAS]);
  await expect.poll(() => app.host('build')).toMatchObject({ state: 'connected' });
  const terminal = page.getByRole('region', { name: "Agent's terminal" });
  const folder = join(`${far.workspace}.worktrees`, 'there');

  await page.getByRole('button', { name: 'New agent' }).first().click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('combobox', { name: 'Host' }).selectOption('build');
  await expect(dialog.getByRole('combobox', { name: 'Client' })).toHaveValue('claude');
  await dialog.getByLabel('Repository').fill(far.workspace);
  await dialog.getByLabel('Branch', { exact: true }).fill('there');
  await dialog.getByRole('checkbox', { name: /Confine the client/ }).uncheck();
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(terminal).toContainText(/\d+ by \d+/, PATIENCE);
  expect(await app.call('sessions.list', {})).toEqual([]);

  await test.step('it is dark in a light window, and has the colours of the client', async () => {
    await expect(terminal).toHaveCSS('background-color', 'rgb(17, 20, 25)');
    await expect(terminal.locator('.xterm-rows')).toHaveCSS('color', 'rgb(229, 229, 229)');
    await expect(terminal.locator('.xterm-fg-2').first()).toContainText(/\d+/);
  });

  await test.step('it follows the size of the window', async () => {
    const size = async () => /\d+ by \d+/.exec(await terminal.innerText())?.[0];
    const before = await size();
    await app.resize(1000, 700);
    await expect.poll(async () => (await size()) ?? before).not.toBe(before);
  });

  await test.step('keys, Shift+Enter, a paste and a click reach the client', async () => {
    await page.keyboard.type('one');
    await expect(terminal).toContainText('❯ one');
    await page.keyboard.press('Shift+Enter');
    await expect(terminal).toContainText('one<newline>');
    await app.electron.evaluate(({ clipboard }) => clipboard.writeText('pasted'));
    await page.keyboard.press('Control+Shift+V');
    await expect(terminal).toContainText('<newline>pasted');
    await terminal.click();
    await expect(terminal).toContainText('pasted<click>');
  });

  await test.step('the screen comes back after a cut', async () => {
    ssh.cut();
    await expect.poll(() => app.host('build')).not.toMatchObject({ state: 'connected' });
    const [{ id: session_id }] = await far.call('sessions.list', {});
    await far.call('agents.type', { session_id, chars: 'meanwhile' });
    ssh.mend();
    await expect(terminal).toContainText('<click>meanwhile', PATIENCE);
    await screenshot(page, 'remote-agent');
    await terminal.locator('textarea').press('Enter');
    const prompts = join(folder, 'prompts');
    await expect
      .poll(() => existsSync(prompts) && readFileSync(prompts, 'utf8'))
      .toBe('one<newline>pasted<click>meanwhile\n');
  });
});
