import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, screenshot, test } from './testing/fixtures';

test('the demo leads through a question, a card, a terminal and an undo, and cleans up', async ({
  app,
}) => {
  const { page } = app;
  const inbox = page.getByRole('complementary', { name: 'Inbox' });
  const step = (number: number) =>
    inbox.getByRole('article').filter({ hasText: `Step ${number} of 4` });
  const click = async (name: string) => {
    await page.getByRole('button', { name, exact: true }).first().click();
    await page.mouse.move(0, 0);
  };
  await click('Run the demo');
  await expect(step(1)).toBeVisible();
  await expect(page.getByText('exit 1').first()).toBeVisible();
  await expect(page.getByText('Watching: errors in the order log').first()).toBeVisible();
  await expect(page.getByText(/[1-9]\d* events?/).first()).toBeVisible();
  await screenshot(page, 'demo-question');
  await click('The customer');

  const { cwd: workspace } = await app.nextCard();
  expect(await app.call('sessions.list', {})).toMatchObject(
    Array(4).fill({ demo: true, connected: true, workspace }),
  );
  await expect(step(2)).toBeVisible();
  await screenshot(page, 'demo-card');
  await click('Allow once');
  await expect(inbox).toContainText('It is published.');
  expect(readdirSync(join(workspace, '..', 'releases'))).toEqual(['refund.sh']);

  await expect(step(3)).toBeVisible();
  await click('Open the terminal');
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(terminal).toContainText('passphrase');
  await page.keyboard.type('unseen\n');
  await expect(terminal).toContainText('The release is signed.');
  await expect(terminal).not.toContainText('unseen');
  await screenshot(page, 'demo-terminal');
  await click('Close the terminal');

  await step(4).getByTitle('Show it in the transcript').click();
  await screenshot(page, 'demo-deletion');
  await click('Undo…');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^(Undo|Restore)/ })
    .click();
  await click('End the demo');
  await expect.poll(() => existsSync(workspace)).toBe(false);
  expect(await app.call('executions.live', {})).toEqual([]);
  await expect(page.getByRole('main')).toContainText('To watch an agent of your own');
  await expect(inbox).toContainText('Nothing needs you');
});
