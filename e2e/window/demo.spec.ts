import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, screenshot, test } from './testing/fixtures';

test('the demo shows a failure, a card, a monitor and a terminal, and cleans up', async ({
  app,
}) => {
  const { page } = app;
  const open = (name: string) =>
    page.getByRole('navigation', { name: 'Sessions' }).getByRole('button', { name }).click();
  await page.getByRole('button', { name: 'Run the demo' }).click();

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Demo: fix refunds');
  const { cwd: workspace } = await app.nextCard();
  await expect(page.getByText('exit 1').first()).toBeVisible();
  await expect(page.getByRole('button', { name: 'Allow once' })).toBeVisible();
  await screenshot(page, 'demo-card');
  expect(await app.call('sessions.list', {})).toMatchObject(
    Array(3).fill({ demo: true, connected: true, workspace }),
  );
  await page.getByRole('button', { name: 'Allow once' }).click();
  await expect(page.getByText('echo The fix is published.')).toBeVisible();
  expect(readdirSync(join(workspace, '..', 'releases'))).toEqual(['refund.sh']);

  await open('Demo: watch orders');
  await expect(page.getByText('Watching: errors in the order log').first()).toBeVisible();
  await expect(page.getByText(/[1-9]\d* events?/).first()).toBeVisible();
  await screenshot(page, 'demo-monitor');

  await open('Demo: terminal');
  await page.getByRole('button', { name: 'Terminal', exact: true }).first().click();
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(terminal).toContainText('Name this release');
  await page.keyboard.type('Otter\n');
  await expect(terminal).toContainText('passphrase');
  await page.keyboard.type('unseen\n');
  await expect(terminal).toContainText('Saved the notes for Otter.');
  await expect(terminal).not.toContainText('unseen');
  await screenshot(page, 'demo-terminal');

  await expect.poll(() => existsSync(workspace)).toBe(false);
  expect(await app.call('executions.live', {})).toEqual([]);
});
