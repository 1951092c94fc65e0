import { playBusyDay } from './testing/busy-day';
import { expect, expectAccessible, screenshot, test, useTheme } from './testing/fixtures';
import { type Stage, shareStage } from './testing/stage';

const shared = shareStage();

/** Checks a state with axe, and leaves a picture of it in each theme. */
async function inspect({ page }: Stage, name: string) {
  await test.step(name, async () => {
    await expectAccessible(page, (theme) => screenshot(page, `${name}-${theme}`));
    const overflow = await page.evaluate(() => document.body.scrollWidth - innerWidth);
    expect(overflow, 'pixels that do not fit across').toBe(0);
  });
}

test('the first run shows how to attach, the sandbox and the demo', async () => {
  const stage = shared();
  const main = stage.page.getByRole('main');
  await expect(main).toContainText('watchdeck launch claude');
  await stage.button('Codex').click();
  await expect(main).toContainText('watchdeck launch codex');
  await expect(main).toContainText('Commands are confined by bubblewrap');
  await expect(stage.button('Run the demo')).toBeEnabled();
  await inspect(stage, 'first-run');

  await stage.button('Details').click();
  await expect(stage.page.getByRole('table', { name: 'Sandbox features' })).toBeVisible();
  await inspect(stage, 'sandbox');
});

test('the colours follow the system', async () => {
  const { page } = shared();
  await useTheme(page, 'light');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await useTheme(page, 'dark');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(16, 19, 23)');
});

test('every screen of a busy day is accessible, wide and narrow, in both themes', async () => {
  test.slow();
  const stage = shared();
  const { page } = stage;
  const { tests, repl } = await playBusyDay(stage);
  await expect(stage.cards).toHaveCount(2);
  await stage.header(tests).click();
  await expect(stage.row(tests)).toContainText('AssertionError');
  await stage.transcript.press('End');
  await expect(stage.button(/^Jump to latest/)).toBeHidden();
  await stage.transcript.blur();
  await page.mouse.move(0, 0);
  await inspect(stage, 'busy');

  await stage.button('Processes').click();
  await inspect(stage, 'processes');
  await page.getByRole('row', { name: repl.execution_id }).getByLabel('Terminal').click();
  await expect(page.getByRole('region', { name: 'Terminal' })).toContainText('1050');
  await stage.resize(900, 640);
  await inspect(stage, 'narrow-terminal');
  await stage.button('Close the terminal').click();
  await stage.button('Sessions').click();
  await expect(stage.transcript.getByText('waiting for approval')).toBeInViewport();
  await expect(stage.button('Allow once')).toBeInViewport({ ratio: 1 });
  await inspect(stage, 'narrow');
  await stage.resize(1440, 900);

  const overlays = {
    palette: () => stage.palette(''),
    shortcuts: () => page.keyboard.press('ControlOrMeta+/'),
    about: () => stage.button('About this session').click(),
    message: () => stage.button('Send a message').click(),
    tiers: () => stage.button(/^Tier/).click(),
  };
  for (const [name, open] of Object.entries(overlays)) {
    await open();
    await expect(stage.dialog.or(page.getByRole('menu'))).toBeVisible();
    await inspect(stage, name);
    await page.keyboard.press('Escape');
    await expect(stage.dialog.or(page.getByRole('menu'))).toBeHidden();
  }
});
