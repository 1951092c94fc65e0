import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { asking } from '../testing/agent';
import type { DesktopApp } from './testing/desktop-app';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';

const rowsOf = (app: DesktopApp) =>
  app.page.getByRole('list', { name: 'Executions' }).locator('> li');

test('history filters, searches, shows the audit trail, exports and cleans up', async ({ app }) => {
  const { page } = app;
  await app.resize(1440, 900);
  await app.clickMenu('history');
  await expect(page.getByText('Nothing has run yet')).toBeVisible();

  const shop = await app.agent({ session: await app.session({ name: 'storefront' }) });
  const infraId = await app.session({ name: 'infra', mode: 'full-access' });
  const infra = await app.agent({ session: infraId });
  await shop.bash(
    String.raw`seq 4000; printf '\e[31mError\e[0m: ECONNRESET <b>\n'; seq 900; exit 3`,
  );
  await infra.bash('API_TOKEN=hunter2hunter2 echo deployed');
  const asked = shop.bash('echo fetched', asking({ network: true }));
  await app.call('approvals.approve', { id: (await app.nextCard()).id });
  await asked;
  const rows = rowsOf(app);
  await expect(rows).toHaveText([/fetched/, /deployed.*ran unconfined.*infra/, /exit 3/]);
  await expect(page.getByRole('region', { name: 'Activity' })).toContainText('1 failed');

  await rows.first().getByRole('button').click();
  await expect(page.getByRole('region', { name: 'Audit trail' })).toContainText(
    /asked for network.*The test needs it.*Allowed by the operator.*once.*Granted: network.*confined, with network/,
  );
  await screenshot(page, 'history');
  await expectAccessible(page);
  await shop.bash('true newer');
  await page.getByRole('button', { name: 'Show newer executions' }).click();
  await expect(rows.first()).toContainText('true newer');

  const choices = [
    ['Outcome', 'Failed', [/exit 3/]],
    ['Boundary', 'Unconfined', [/deployed/]],
    ['Session', `infra (${infraId})`, [/deployed/]],
  ] as const;
  for (const [name, label, expected] of choices) {
    await page.getByRole('combobox', { name }).selectOption({ label });
    await expect(rows).toHaveText(expected);
    await page.getByRole('button', { name: 'Clear filters' }).click();
  }
  await page.getByRole('combobox', { name: 'Time' }).selectOption({ index: 5 });
  await expect(page.getByText('No execution matches')).toBeVisible();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await page.getByRole('searchbox').fill('ech depl');
  await expect(rows).toHaveText([/deployed/]);

  const savePath = join(app.scratch.root, 'audit.csv');
  await (await recordNativeUi(app.electron)).answerWith({ savePath });
  await page.getByRole('button', { name: 'Export…' }).click();
  await expect(page.getByText(`Saved ${savePath}`)).toBeVisible();
  expect(readFileSync(savePath, 'utf8')).toContain('"API_TOKEN=[redacted] echo deployed"');

  await app.clickMenu('palette');
  await page.getByRole('dialog').getByRole('combobox').fill('/history error: econnreset');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Search progress')).toContainText('Done. 1 line in 1 of 3');
  await expect(page.locator('mark')).toHaveText('Error: ECONNRESET');
  await screenshot(page, 'history-search');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^4001/ }).click();
  const marked = page.locator('[aria-current="location"]');
  await expect(marked).toHaveText('Error: ECONNRESET <b>');
  await expect(marked).toBeInViewport();
  const markedText = () =>
    page.evaluate(() => [...(CSS.highlights.get('found-current') ?? [])].map(String));
  await expect.poll(markedText).toEqual(['Error: ECONNRESET']);
  await screenshot(page, 'history-match');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Export…' }).click();
  await expect
    .poll(() => readFileSync(savePath, 'utf8').trimEnd().split('\n').slice(1))
    .toEqual([expect.stringContaining('ECONNRESET')]);
  await expect(page.getByText(`Saved ${savePath} (1 execution)`).last()).toBeVisible();
  await page.getByRole('searchbox').fill('main(');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No output matches')).toBeVisible();
  await page.getByRole('checkbox', { name: 'Regular expression' }).check();
  await expect(page.getByRole('alert').filter({ hasText: 'unclosed group' })).toBeVisible();
  await page.getByRole('searchbox').fill('');

  await page.getByRole('button', { name: 'Clean up…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Nothing that old');
  await dialog.getByRole('combobox').selectOption({ label: 'At any time' });
  await expect(dialog).toContainText('would remove the output of 3 executions');
  await screenshot(page, 'history-cleanup');
  expect((await app.call('storage.usage', {})).output_bytes).toBeGreaterThan(0);
  await dialog.getByRole('button', { name: /^Remove/ }).click();
  await expect(rows.filter({ hasText: 'output removed' })).toHaveCount(3);
});

test('history pages back to the oldest, and a search pauses and can be cancelled', async ({
  app,
}) => {
  const { page } = app;
  const session = await app.session();
  const agent = await app.agent({ session });
  const oldest = await agent.bash('seq 30 # oldest');
  for (let round = 0; round < 12; round += 1) {
    await Promise.all(Array.from({ length: 10 }, () => agent.bash('seq 30')));
  }
  await app.clickMenu('history');
  await expect(async () => {
    await rowsOf(app)
      .last()
      .evaluate((row) => row.scrollIntoView());
    await expect(rowsOf(app).last()).toContainText('oldest', { timeout: 200 });
  }).toPass({ intervals: [0] });

  await page.getByRole('searchbox').fill(String.raw`\d`);
  await page.getByRole('button', { name: 'Output', exact: true }).click();
  await page.getByRole('checkbox', { name: 'Regular expression' }).check();
  await page.getByRole('button', { name: 'Search older output' }).click();
  await expect(page.getByLabel('Search progress')).toContainText('Done. 2,420 lines in 121 of 121');

  // A pipe in a spool's place keeps the search reading for as long as the test likes.
  const spool = join(app.places.state, 'spools', session, `${oldest.execution_id}.out`);
  rmSync(spool);
  execFileSync('mkfifo', [spool]);
  await page.getByRole('searchbox').fill('absent');
  await page.keyboard.press('Enter');
  const writer = await open(spool, 'w');
  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await expect(page.getByLabel('Search progress')).toContainText('Cancelled.');
  await expect.poll(() => writer.write('x').catch((error) => error.code)).toBe('EPIPE');
  await writer.close();
});
