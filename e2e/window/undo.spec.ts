import { AgentClient } from '../../electron/gateway/agent-client';
import { readTree, writeFiles } from '../../electron/supervisor/features/changes/testing/tree';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';

test('rm -r is undone by a click, and a turn is reviewed, commented on and undone', async ({
  stoppedApp: app,
}) => {
  app.configure('checkpoints: {wait_seconds: 50}');
  await app.launch();
  const { page, workspace } = app;
  writeFiles(workspace, {
    'NOTES.md': 'Only here.\n',
    'fixtures/old/a.json': '{}\n',
    'fixtures/old/b.bin': Buffer.from([0, 1, 2]),
    'src/refund.ts': 'export function refund(total) {\n  return Math.floor(total);\n}\n',
  });
  const before = readTree(workspace);
  const session_id = await app.session();
  const agent = await app.agent({ session: session_id });
  const dialog = page.getByRole('dialog');

  await test.step('the row of a deletion is unfolded, and its undo restores every byte', async () => {
    await agent.bash('rm -r fixtures/old NOTES.md');
    await expect(page.getByText('deleted 3 files')).toBeVisible();
    await expect(page.getByRole('list', { name: 'Changed files' })).toContainText(
      'NOTES.mdnot in git',
    );
    await expect(page.getByRole('list', { name: 'Changed files' })).toContainText(
      'fixtures/old/not in git2 files',
    );
    await expect(page.getByText('Nothing has touched these since.')).toBeVisible();
    await screenshot(page, 'undo-row');
    await page.getByRole('button', { name: 'Undo…' }).click();
    await expect(dialog).toContainText('Restorefixtures/old/b.bin');
    await screenshot(page, 'undo-dialog');
    expect(readTree(workspace)['NOTES.md']).toBeUndefined();
    await dialog.getByRole('button', { name: 'Undo 3 files' }).click();
    await expect(page.getByText('Undone: 3 files restored')).toBeVisible();
    expect(readTree(workspace)).toEqual(before);
    await expect(page.getByText('Nothing has touched these since.')).toBeHidden();
  });

  await test.step("a finished turn leads to its diff, and a line's comment to the agent", async () => {
    const hooks = await AgentClient.attach(app.places, { workspace, session_id });
    await hooks.request('agent.report', { report: { kind: 'prompt', text: 'Round refunds.' } });
    await agent.bash('sed -i s/floor/round/ src/refund.ts');
    await hooks.request('agent.report', { report: { kind: 'turn_end', message: 'Done.' } });
    await page.getByRole('button', { name: 'Review 1 file' }).click();
    await expect(page.getByRole('button', { name: 'Changes · 1' })).toHaveAttribute(
      'aria-current',
      'true',
    );
    await page.getByRole('button', { name: 'Comment on line 2' }).click();
    await page.getByRole('textbox', { name: 'Comment' }).fill('Round to even.');
    await screenshot(page, 'undo-changes-tab');
    await expectAccessible(page);
    await page.getByRole('textbox', { name: 'Comment' }).press('Enter');
    await expect(page.getByText('Comment sent')).toBeVisible();
    expect((await agent.bash('true')).text).toMatch(
      /line 2 of "src\/refund.ts".*Math\.round.*Round to even/s,
    );
  });

  await test.step('the turn is undone from its prompt, and History finds who changed the file', async () => {
    await page.getByRole('button', { name: 'Activity', exact: true }).click();
    await page.getByRole('button', { name: 'Undo this turn' }).click();
    await dialog.getByRole('button', { name: 'Undo 1 file' }).click();
    await expect.poll(() => readTree(workspace)).toEqual(before);
    await page.getByRole('navigation').getByText('History', { exact: true }).click();
    await page.getByRole('button', { name: 'Changed files' }).click();
    await page.getByRole('searchbox', { name: 'Search files' }).fill('src');
    await expect(page.getByRole('row')).toHaveText([/When/, /Undo of/, /sed -i/]);
    await screenshot(page, 'undo-history');
  });
});
