import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asking } from '../testing/agent';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { BYPASS, shareStage } from './testing/stage';

const shared = shareStage();
const NETWORK = asking({ network: true });

test('a card says who asks for what, survives a reload, and runs on a click', async () => {
  const stage = shared();
  await stage.watch('viewed');
  const agent = await SocketAgent.start(stage, 'asker');
  const result = agent.as('/root/tests').ask('echo allowed', NETWORK);
  await expect(stage.statusZone).toContainText('1 needs you');
  await expect(stage.sidebar).toContainText('waiting for you');
  await stage.page.reload();
  await expect(stage.page).toHaveTitle('(1) Watchdeck');

  for (const text of [
    'Allow network?',
    'asker · /root/tests',
    'echo allowed',
    '~/code/asker',
    'The agent says: “The test needs it.”',
    'any host',
    'stays confined',
  ]) {
    await expect(stage.cards).toContainText(text);
  }
  await stage.cards.getByRole('button', { name: 'asker' }).click();
  await expect(stage.page.getByRole('heading', { level: 1 })).toHaveText('asker');
  await stage.button('Allow once').click();
  expect(await result).toMatchObject({ output: 'allowed\n', sandbox: { network: true } });
  await expect(stage.header(await result).getByText('network')).toBeVisible();
  await stage.page.mouse.move(0, 0);
  await expect(stage.inbox).toContainText('Nothing needs you');
});

test('a burst of cards takes no focus and keeps its order, and a double click allows one', async () => {
  const stage = shared();
  const { page } = stage;
  const agent = await stage.watch('burst');
  const commands = Array.from({ length: 10 }, (_, index) => `echo card-${index}`);
  const search = stage.button(/^Search/);
  await search.focus();
  for (const command of commands) {
    void agent.ask(command, NETWORK);
    await page.keyboard.press('Space');
    await expect(stage.dialog.getByRole('combobox')).toBeFocused();
    await page.keyboard.type('burst ');
    await page.keyboard.press('Enter');
    await expect(search).toBeFocused();
    await sleep(200);
  }
  await expect(stage.cards).toContainText(commands);

  await expect(stage.button('Allow once')).toBeEnabled();
  const top = async () => (await stage.cards.filter({ hasText: 'card-1' }).boundingBox()).y;
  const before = await top();
  await stage.button('Allow once').dblclick({ delay: 120 });
  await expect(stage.inbox).toContainText('Allowed once');
  await expect(stage.button('Allow once')).toBeEnabled();
  expect(await top()).toBeCloseTo(before, 0);
  await screenshot(page, 'held-inbox');
  const open = await stage.call('approvals.list', {});
  expect(open.map((card) => card.command)).toEqual(commands.slice(1));

  await stage.inbox.getByText('Click for the next card').click();
  await expect.poll(top).toBeLessThan(before);
});

test('the keyboard answers only with a chord, and only the card that it is on', async () => {
  const stage = shared();
  const { keyboard } = stage.page;
  const agent = await stage.watch('keys');
  const results = [];
  for (const command of ['echo one', 'echo two', 'echo three']) {
    results.push(agent.ask(command, NETWORK));
    await expect(stage.cards).toHaveCount(results.length);
  }
  const allow = stage.button('Allow once');
  await expect(allow).toBeEnabled();
  for (const chord of ['Shift+a', 'Shift+Enter', 'Shift+d']) {
    await stage.transcript.focus();
    await keyboard.press(`ControlOrMeta+${chord}`);
    await expect(stage.cards.first()).toBeFocused();
  }
  await allow.press('Enter');
  await allow.press('Space');
  await expect(stage.page.getByText('To approve with the keyboard')).toBeVisible();
  expect(await stage.call('approvals.list', {})).toHaveLength(3);

  for (const [index, chord] of ['Enter', 'Shift+Enter', 'Shift+d'].entries()) {
    await expect(stage.cards).toHaveCount(3 - index);
    await expect(allow).toBeEnabled();
    await expect(index === 0 ? allow : stage.cards.first()).toBeFocused();
    await keyboard.press(`ControlOrMeta+${chord}`);
  }
  const endings = (await Promise.all(results)).map((result) => result.ending);
  expect(endings).toEqual(['exited', 'exited', 'denied']);
});

test('a long bypass is all readable, with its hidden characters and its buttons in sight', async () => {
  const stage = shared();
  const agent = await stage.watch('bypass');
  await stage.resize(900, 640);
  const lines = Array.from({ length: 80 }, (_, index) => `echo line-${index + 1}`);
  lines[1] = "echo 'a\rb \u001b[2K c\u202ed'";
  void agent.ask(lines.join('\n'), BYPASS);

  await expect(stage.cards).toContainText('Run with no sandbox?');
  await expect(stage.cards).toHaveAttribute('data-tone', 'danger');
  await expect(stage.cards).toContainText('80 lines');
  const command = stage.cards.getByRole('figure', { name: 'Command' });
  await expect(command.getByTitle('A hidden character')).toHaveText(['CR', 'ESC', 'U+202E']);
  await expect(command).toContainText(lines.slice(2).join(' '));
  await expect(stage.button('Allow once')).toBeInViewport({ ratio: 1 });
  await expect(stage.button('Deny')).toBeInViewport({ ratio: 1 });
  await screenshot(stage.page, 'long-bypass');
  await command.press('End');
  await expect
    .poll(() => command.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight))
    .toBeLessThan(2);
  await expectAccessible(stage.page);
  await stage.resize(1440, 900);
});

test('a small window hides neither what a wordy card opens nor that a process is unconfined', async () => {
  const stage = shared();
  const agent = await stage.watch('wordy');
  await stage.resize(900, 560);
  const justification = 'There is nothing to see here. '.repeat(15).trim();
  void agent.ask('sleep 600', { ...BYPASS, justification, yield_time_ms: 250 });

  await expect(stage.cards).toContainText(justification);
  await expect(stage.cards.getByText('all that you can reach')).toBeInViewport({ ratio: 1 });
  await stage.button('Allow once').click();
  await expect(stage.page.getByRole('row', { name: 'sleep 600 unconfined' })).toBeVisible();
  await stage.resize(1440, 900);
});

test('live Eval is asked for as a bypass is, not as a grant', async () => {
  const stage = shared();
  const agent = await stage.watch('eval');
  const result = agent.call('Eval', { expression: '6 * 7' });
  await expect(stage.cards).toContainText(/Evaluate code with no sandbox\?.*equals a bypass/);
  await expect(stage.cards).toHaveAttribute('data-tone', 'danger');
  await screenshot(stage.page, 'live-eval');
  await stage.button('Deny').click();
  expect(await result).toMatchObject({ ending: 'denied' });
});

test('a note goes to the agent with the denial', async () => {
  const stage = shared();
  const agent = await stage.watch('note');
  const result = agent.ask('echo never', NETWORK);
  await stage.button('Deny with a note…').click();
  await stage.page.keyboard.press('Escape');
  await expect(stage.cards).toBeFocused();
  await stage.button('Deny with a note…').click();
  await stage.page.keyboard.type('Use the vendored copy.');
  await stage.page.keyboard.press('Enter');
  expect(await result).toMatchObject({ ending: 'denied' });
  expect((await result).text).toContain('Use the vendored copy.');
});

test('the rule to remember can be edited, and a bad edit loses nothing', async () => {
  const stage = shared();
  const agent = await stage.watch('remember');
  const result = agent.ask('uname -s', NETWORK);
  await stage.button('Edit the rule').click();
  const rule = stage.inbox.getByRole('textbox');
  await rule.fill('hostname *');
  await stage.button('For session').click();
  await stage.page.getByRole('region', { name: 'Messages' }).getByText('Dismiss').click();
  await expect(rule).toHaveValue('hostname *');

  await rule.fill('uname -s *');
  await stage.button('For session').click();
  expect(await result).toMatchObject({ exit_code: 0 });
  const rules = await stage.call('rules.list', { session_id: agent.session.id });
  expect(JSON.stringify(rules)).toContain('uname -s *');
  expect(await agent.bash('uname -s -m')).toMatchObject({ sandbox: { network: true } });
});

test('a containing folder can be opened in place of one file', async () => {
  const stage = shared();
  const agent = await stage.watch('tree');
  const folder = join(stage.scratch.home, 'notes');
  mkdirSync(folder);
  writeFileSync(join(folder, 'todo'), '');
  const grant = asking({ file_system: { write: [join(folder, 'todo')] } });
  const result = agent.ask('touch ~/notes/sibling', grant);

  await expect(stage.cards).toContainText('needs its folder');
  await stage.button('this file, in place only').click();
  await screenshot(stage.page, 'containing-tree');
  await stage.page.getByRole('menuitemradio', { name: /^~\/notes and/ }).click();
  await expect(stage.cards).toContainText(/Allow one folder\?.*~\/notes and everything in it/);
  await expect(stage.cards).not.toContainText('needs its folder');
  await stage.button('Allow once').click();
  expect(await result).toMatchObject({ exit_code: 0 });
  expect(existsSync(join(folder, 'sibling'))).toBe(true);
});
