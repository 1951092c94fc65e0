import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';
import { type Stage, shareStage } from './testing/stage';

const shared = shareStage();
const client = { name: 'Claude Code', own_shell: 'off', wake: 'push' } as const;
const options = (...labels: string[]) => labels.map((label) => ({ label }));

async function working(stage: Stage, name: string, text: string) {
  const agent = await SocketAgent.start(stage, name, { client });
  await agent.report({ kind: 'prompt', text });
  return agent;
}

test.afterEach(async () => {
  const stage = shared();
  for (const { id } of await stage.call('sessions.list', {}))
    await stage.call('sessions.close', { session_id: id });
  for (const { id } of await stage.call('inbox.list', {}))
    await stage.call('inbox.dismiss', { id });
});

test('what blocks an agent comes before a finished turn, and the keyboard alone answers all', async () => {
  const stage = shared();
  const { keyboard } = stage.page;
  const native = await recordNativeUi(stage.electron);
  const done = await working(stage, 'billing', 'Add invoice numbers');
  await done.report({
    kind: 'turn_end',
    message: 'Numbers are sequential now. <b>Shall I commit?</b>',
  });
  await expect(stage.cards).toContainText('<b>Shall I commit?</b>');
  const asker = await working(stage, 'shop', 'Round partial refunds');
  const text = 'Which way should half a cent go?';
  const question = asker.prompt({
    kind: 'question',
    text,
    questions: [{ text, options: options('To the customer', 'To even') }],
  });
  const editor = await working(stage, 'docs', 'Fix broken links');
  const permission = editor.prompt({
    kind: 'permission',
    tool: 'Edit',
    text: 'guide/install.md',
    diff: '-old\n+new',
  });
  const planner = await working(stage, 'infra', 'Move to the new queue');
  const plan = planner.prompt({ kind: 'plan', text: '1. Add the queue\n2. Drain the old one' });
  await expect(stage.cards).toHaveText([/^A question/, /^Allow Edit/, /^Go ahead/, /^Finished/]);
  await expect(stage.statusZone).toContainText('4 need you');
  await expect.poll(async () => (await native.read()).badgeCount).toBe(4);
  await stage.button('Overview').click();
  await expect(stage.page.getByRole('main')).toContainText(`asks you: ${text}`);
  await expectAccessible(stage.page, (theme) => screenshot(stage.page, `items-${theme}`));

  const isArmed = (name: string) =>
    expect(stage.button(name)).toHaveAttribute('aria-disabled', 'false');
  await stage.page.mouse.move(0, 0);
  await keyboard.press('ControlOrMeta+Shift+a');
  await expect(stage.cards.first()).toBeFocused();
  await stage.button('To even').focus();
  await keyboard.press('Enter');
  expect(await question).toEqual({ verb: 'answer', answers: ['To even'] });

  await expect(stage.cards.first()).toBeFocused();
  await expect(stage.cards.first().getByRole('figure', { name: 'Diff' })).toHaveText('-old+new');
  await isArmed('Allow');
  await screenshot(stage.page, 'item-permission');
  await keyboard.press('ControlOrMeta+Shift+Enter');
  expect(await permission).toEqual({ verb: 'approve' });

  await stage.button('Send back with a note…').press('Enter');
  await keyboard.type('Drain first\n');
  expect(await plan).toEqual({ verb: 'deny', note: 'Drain first' });

  await stage.button('Reply').press('Enter');
  await keyboard.type('Yes, commit\n');
  await expect(stage.inbox).toContainText('Nothing needs you');
  expect((await done.call('Wait', { timeout_ms: 0 })).text).toContain('Yes, commit');
});

test('several questions are answered together, and an agent that dies is in the inbox', async () => {
  const stage = shared();
  const agent = await working(stage, 'survey', 'Plan the release');
  const questions = [
    { text: 'Which systems?', options: options('Linux', 'macOS', 'Windows'), multiple: true },
    { text: 'When?', options: [{ label: 'Today', description: 'Before the freeze' }] },
  ];
  const answer = agent.prompt({ kind: 'question', text: 'Which systems?', questions });
  await stage.button('Linux').click();
  await stage.button('macOS').click();
  await expect(stage.button('Answer')).toBeDisabled();
  await stage.inbox.getByRole('textbox').last().fill('Friday');
  await screenshot(stage.page, 'item-questions');
  await stage.button('Answer').click();
  expect(await answer).toEqual({ verb: 'answer', answers: ['Linux, macOS', 'Friday'] });

  await stage.page.mouse.move(0, 0);
  agent.close();
  await expect(stage.cards).toContainText(/Needs a look.*Plan the release|Needs a look.*survey/, {
    timeout: 60_000,
  });
});

test('a tile has the last step of an agent that thinks, and its transcript names the client', async () => {
  const stage = shared();
  const agent = await working(stage, 'thinker', 'Count the files');
  await stage.button('Overview').click();
  const tile = stage.page.getByRole('list', { name: 'Agents' }).getByRole('button');
  await agent.bash('ls -A');
  await expect(tile).toContainText('working Last: ls -A');
  await agent.report({ kind: 'turn_end', message: 'There are none.' });
  await agent.report({ kind: 'prompt', text: 'Look again' });
  await expect(tile).toContainText('working');
  await expect(tile).not.toContainText('Last');

  await stage.resize(900, 600);
  await expect(stage.sidebar).toBeHidden();
  await tile.click();
  await expect(stage.sidebar).toBeVisible();
  await expect(stage.transcript).toContainText('Claude CodeThere are none.');
  await stage.resize(1440, 900);
});

test('an idle Overview changes nothing on the page but its clocks', async () => {
  const stage = shared();
  const agent = await working(stage, 'quiet', 'Watch the log');
  await agent.call('Monitor', { command: 'sleep 600', description: 'errors' });
  await agent.background('sleep 601');
  await stage.button('Overview').click();
  await expect(stage.page.getByRole('img', { name: /^2 commands/ })).toBeVisible();
  // The running command's age ticks each second, so its ticks say how long the page was watched.
  const changes = await stage.page.evaluate(
    () =>
      new Promise<string[]>((resolve) => {
        const seen: string[] = [];
        const tiles = document.querySelector('main')!;
        new MutationObserver((records) => {
          for (const { target, type } of records) {
            const isBar = (target as Element).parentElement?.role === 'img';
            if (!isBar) seen.push(type === 'characterData' ? target.textContent! : target.nodeName);
          }
          if (seen.length >= 3) resolve(seen);
        }).observe(tiles, {
          subtree: true,
          childList: true,
          characterData: true,
          attributes: true,
        });
      }),
  );
  expect(changes).toEqual(changes.map(() => expect.stringMatching(/^\d+ s$/)));
});
