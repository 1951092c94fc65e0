import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { serveHosting } from '../clients/testing/hosting-stage';
import { OwnContext } from '../clients/testing/own-context';
import { claude, codex } from '../clients/testing/real-clients';
import { OWN_TOOLS } from '../clients/testing/whole-turn';
import { test as base, expect, expectAccessible, screenshot } from './testing/fixtures';

const PATIENCE = { timeout: 90_000 };

const test = base.extend<{ hosting: Awaited<ReturnType<typeof serveHosting>> }>({
  hosting: async ({ stoppedApp: app }, use) => {
    const context = new OwnContext();
    const hosting = await serveHosting(app, [claude, codex], context);
    await app.launch();
    await use(hosting);
    await app.stop();
    await context.finish();
  },
});

test('Claude Code and Codex work side by side, each in its own worktree', async ({
  stoppedApp: app,
  hosting: { models, run },
}) => {
  test.setTimeout(600_000);
  const agents = [claude, codex].map((client, index) => ({
    client,
    model: models[index],
    title: ['Claude Code', 'Codex'][index],
    branch: `by-${client.command}`,
    folder: join(`${app.workspace}.worktrees`, `by-${client.command}`),
    turn: undefined,
  }));
  const terminal = () => app.page.getByRole('region', { name: "Agent's terminal" });
  const tab = (name: string) =>
    app.page
      .getByRole('navigation', { name: 'Parts of the session' })
      .getByRole('button', { name });
  const open = (prompt: string) =>
    app.page.getByRole('navigation', { name: 'Sessions' }).getByText(prompt).click();
  async function allowUntilNext(model) {
    await expect(async () => {
      const [asked] = await app.call('inbox.list', {});
      if (asked) await app.cli(['approve', asked.id]);
      expect(model.waiting, JSON.stringify(asked)).toHaveLength(1);
    }).toPass(PATIENCE);
    return model.next();
  }

  await test.step('each is started from the window', async () => {
    await app.resize(1440, 900);
    for (const agent of agents) {
      await app.page.getByRole('button', { name: 'New agent' }).first().click();
      const dialog = app.page.getByRole('dialog');
      await dialog.getByLabel('Repository').fill(app.workspace);
      await dialog.getByRole('combobox', { name: 'Client' }).selectOption({ label: agent.title });
      await dialog.getByLabel('Prompt').fill(`Write as ${agent.title}`);
      await dialog.getByLabel('Branch', { exact: true }).fill(agent.branch);
      await screenshot(app.page, 'new-agent');
      await expectAccessible(app.page);
      await dialog.getByRole('button', { name: 'Start' }).click();
      await expect(terminal()).toContainText(`Write as ${agent.title}`, PATIENCE);
      agent.turn = await agent.model.next();
    }
  });

  await test.step('each edits and commits while the window is closed', async () => {
    await app.closeWindow();
    for (const agent of agents) {
      const { client, model, folder } = agent;
      agent.turn.answer(OWN_TOOLS[client.command].create(join(folder, client.command), 'mine'));
      const command = `git add -A && git commit -m 'By ${client.command}'`;
      (await allowUntilNext(model)).answer({ tool: client.toolName('Bash'), input: { command } });
      agent.turn = await allowUntilNext(model);
      expect(agent.turn.news).toContain('1 file changed');
    }
    for (const { client, folder, branch } of agents) {
      expect(readdirSync(folder).sort()).toEqual(['.git', client.command, 'file']);
      expect(run(`git log --format=%s ${branch}`)).toBe(`By ${client.command}\nStart\n`);
    }
    expect(run('git status --porcelain; git log --format=%s')).toBe('Start\n');
  });

  await test.step('the screens are back in mid-turn, and a reply arrives as the user', async () => {
    await app.opensWindow(() => app.runAgain());
    for (const { client, model, title, turn } of agents) {
      await open(`Write as ${title}`);
      await tab('Terminal').click();
      await expect(terminal()).toContainText(`Write as ${title}`);
      turn.answer({ say: `${title} is done.` });
      await expect(terminal()).toContainText(`${title} is done.`, PATIENCE);
      const item = app.page.getByRole('article').filter({ hasText: `${title} is done.` });
      await item.getByRole('button', { name: 'Reply' }).click();
      await app.page.keyboard.type('Thank you, go on.\n');
      if (client === claude) {
        // After its first turn it offers a new default mode, with Yes selected.
        await expect(terminal()).toContainText(/auto\s*mode/, PATIENCE);
        await expect(app.page.getByText('1 reply waits for an empty prompt')).toBeVisible();
        await screenshot(app.page, 'hosted-reply-waits');
        await terminal().click();
        await app.page.keyboard.press('Escape');
      }
      const { news } = await model.next();
      expect(news).toContain('Thank you, go on.');
      expect(news).not.toContain('The operator replies');
      await screenshot(app.page, `hosted-${client.command}`);
    }
  });

  await test.step('a worktree with unpushed work is not removed unasked', async () => {
    const { folder, branch } = agents[1];
    const choose = async (name: string) => {
      await app.page.getByRole('button', { name: 'Session actions' }).click();
      await app.page.getByRole('menuitem', { name }).click();
    };
    await choose('Stop the agent');
    await expect(app.page.getByText('The agent has stopped')).toBeVisible(PATIENCE);
    await choose('Remove its worktree');
    const dialog = app.page.getByRole('dialog');
    await expect(dialog).toContainText(/Not pushed · 1.*By codex/);
    await screenshot(app.page, 'remove-worktree');
    expect(existsSync(folder)).toBe(true);
    await dialog.getByRole('button', { name: 'Remove it with this work' }).click();
    await expect.poll(() => existsSync(folder)).toBe(false);
    expect(run(`git log -1 --format=%s ${branch}`)).toBe('By codex\n');
  });
});
