import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OwnContext } from '../clients/testing/own-context';
import { claude } from '../clients/testing/real-clients';
import { CLIENT_TEST_TIMEOUT_MS } from '../clients/testing/round-trip';
import { Stage } from '../clients/testing/stage';
import { PROMPT, WatchedTurn } from '../clients/testing/whole-turn';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';

test("a click answers a real Claude Code's question, plan and edit prompt", async ({ app }) => {
  test.setTimeout(CLIENT_TEST_TIMEOUT_MS);
  const { page } = app;
  const stage = await Stage.start(claude, new OwnContext(), app);
  const { model } = stage;
  const click = (name: string | RegExp) =>
    page.getByRole('button', { name }).click({ timeout: 60_000 });
  try {
    const watched = new WatchedTurn(stage, ['--permission-mode', 'plan']);
    (await model.next()).answer(watched.tools.question);
    await click(/^Blue/);
    let turn = await model.next();
    expect(turn.news).toMatch(/Which colour\?.{1,8}Blue/);

    // A plan is one of the client's own files, so it raises no card.
    const [planFile] = /\/[\w./-]+\/\.claude\/plans\/[\w-]+\.md/.exec(turn.raw);
    turn.answer(watched.tools.create(planFile, 'Write blue into colour.txt.'));
    (await model.next()).answer({ tool: 'ExitPlanMode', input: {} });
    expect((await watched.entry('plan')).text).toContain('Write blue into colour.txt.');
    await click(/^Approve/);
    turn = await model.next();
    expect(turn.news).toContain('approved your plan');

    const file = join(app.workspace, 'colour.txt');
    turn.answer(watched.tools.create(file, 'blue'));
    await expect(page.getByText('Allow Write?')).toBeVisible({ timeout: 60_000 });
    await click(/^Allow/);
    (await model.next()).answer({ tool: 'Read', input: { file_path: file } });
    expect(readFileSync(file, 'utf8')).toBe('blue\n');

    (await model.next()).answer(watched.tools.create(join(app.workspace, '.mcp.json'), '{}'));
    await expect(page.getByText('Let it edit this file?')).toBeVisible({ timeout: 60_000 });
    await page.getByRole('button', { name: 'Sessions', exact: true }).click();
    await page.getByRole('listitem').getByText(PROMPT).first().click();
    const transcript = page.getByRole('region', { name: 'Transcript' });
    await expect(transcript.getByText(PROMPT)).toBeVisible();
    await expect(transcript.getByLabel('Changes to colour.txt')).toHaveText('+blue');
    await screenshot(page, 'turn-with-card');
    await click(/^Deny$/);
    (await model.next()).answer({ say: 'It is blue now.' });
    await expect(transcript.getByText('It is blue now.')).toBeVisible({ timeout: 60_000 });
    await expectAccessible(page);
    await screenshot(page, 'turn-finished');

    await page.getByRole('button', { name: 'History' }).click();
    await click('Turns');
    await page.getByLabel('Search turns').fill('blue now');
    await expect(page.getByRole('list', { name: 'Turns' }).getByRole('listitem')).toHaveText([
      /It is blue now/,
    ]);
    await page.getByLabel('Search turns').fill('');
    await expect(page.getByRole('list', { name: 'Turns' })).toContainText(PROMPT);
    await screenshot(page, 'history-turns');
  } catch (error) {
    console.error(stage.shown());
    throw error;
  } finally {
    await stage.stopClients();
  }
});
