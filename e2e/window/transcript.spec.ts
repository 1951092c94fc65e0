import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { findElectron } from '../../electron/cli/electron-runtime';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { gate, type Stage, shareStage } from './testing/stage';

const shared = shareStage();

/** Watchdeck never loses a row by itself, so the test takes one out of the database. */
function deleteTranscriptEvent(stage: Stage, id: number) {
  const script = `new (require('better-sqlite3'))(process.argv[1])
    .exec('DELETE FROM transcript_events WHERE id = ${id}')`;
  execFileSync(findElectron(), ['-e', script, join(stage.places.state, 'watchdeck.db')], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
  });
}

test('a row is collapsed at first, and stays as it was left', async () => {
  const stage = shared();
  const agent = await stage.watch('rows');
  const run = await agent.background(`echo $((6*7)); ${gate('go')}; echo $((7*8)); exit 3`);
  await expect(stage.header(run)).toContainText(/running · \d+ s/);
  await expect(stage.header(run)).toHaveAttribute('aria-expanded', 'false');

  await stage.transcript.press('ArrowUp');
  await stage.page.keyboard.press('Enter');
  const output = stage.row(run).getByRole('figure', { name: 'Output' });
  await expect(output).toHaveText('42');
  await expect(stage.row(run)).toContainText('~/code/rows');
  stage.release(agent, 'go');
  await expect(stage.header(run)).toContainText('exit 3');
  await expect(output).toHaveText('42 56');
  await expect(stage.row(run)).toContainText(`${run.execution_id} · 2 lines · 6 B`);

  await stage.page.reload();
  await expect(output).toHaveText('42 56');
});

test('polls make no row, controls are linked, and a yielded command has one breadcrumb', async () => {
  const stage = shared();
  const agent = await stage.watch('controls');
  await agent.bash('true');
  const run = await agent.background('read -r word; exit 1', { tty: true, description: 'Ask' });
  const { execution_id } = run;
  await agent.call('WriteStdin', { execution_id, yield_time_ms: 250 });
  await agent.call('WriteStdin', { execution_id, chars: 'marmalade\n' });
  await agent.call('WriteStdin', { execution_id, yield_time_ms: 30_000 });
  await agent.call('StopExecution', { execution_id: 'nope' });

  const rows = stage.transcript.getByRole('listitem');
  await expect(rows).toHaveText([
    /^true/,
    /Background command "Ask" failed \(exit code 1\)/,
    /The agent sent input to "Ask"/,
    /The agent could not stop nope/,
  ]);
  await expect(stage.transcript).not.toContainText('marmalade');
  await stage.button('Show input').click();
  await expect(rows.nth(2)).toContainText('marmalade');

  await rows.nth(3).getByText('Show result').click();
  await expect(stage.dialog).toContainText('The evidence is missing');
  await screenshot(stage.page, 'missing-evidence');
  await stage.page.keyboard.press('Escape');

  await rows.nth(2).getByText('Show result').click();
  await expect(stage.header(run)).toBeFocused();
  await stage.button('Execution history').click();
  await expect(stage.row(run).getByRole('figure', { name: 'WriteStdin input' })).toHaveCount(3);
  await screenshot(stage.page, 'execution-history');
});

test('endings, hints and truncation show on collapsed rows, and a launch failure has its cause', async () => {
  const stage = shared();
  const agent = await stage.watch('endings');
  const expected = {
    'kill -TERM $$': 'signaled SIGTERM',
    'exit 143': 'exit 143',
    'grep needle /dev/null': 'no match',
    'seq 100000': 'preview truncated',
    'touch ~/outside': 'likely blocked: files',
  };
  for (const [command, words] of Object.entries(expected)) {
    await expect(stage.header(await agent.bash(command))).toContainText(words);
  }

  await stage.call('system.pause', { paused: true, session_id: agent.session.id });
  const doomed = await agent.background('true');
  rmSync(agent.session.workspace, { recursive: true });
  await stage.call('system.pause', { paused: false, session_id: agent.session.id });
  await expect(stage.header(doomed)).toContainText('failed to start');
  await stage.header(doomed).click();
  await expect(stage.row(doomed)).toContainText(/No output.*Failed to start\. .*endings/);
  await screenshot(stage.page, 'endings');
  await expectAccessible(stage.page);
});

test('markup, escape sequences and links in agent text stay inert', async () => {
  const stage = shared();
  const { page } = stage;
  const markup = '<img src=x onerror="document.title=1"><a href="http://localhost:1">link</a>';
  const agent = await stage.watch('inert');
  await stage.call('sessions.update', { session_id: agent.session.id, name: markup });
  const escapes = String.raw`\033]0;title\007\033]8;;http://localhost:1\007label\033]8;;\007\033[2J\033[31mred`;
  const run = await agent.background(`echo '${markup}'; printf '${escapes}'; ${gate('go')}`, {
    description: markup,
  });
  stage.release(agent, 'go');
  await stage.header(run).click();

  await expect(stage.row(run).getByRole('figure', { name: 'Output' })).toHaveText(
    `${markup} labelred`,
  );
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(markup);
  await expect(page.locator('a, img')).toHaveCount(0);
  await expect(page).toHaveTitle('Watchdeck');
});

test("Show result reaches a ToolCall's child and a sub-agent's row", async () => {
  const stage = shared();
  const agent = await stage.watch('family');
  const child = agent.as('/root/tests');
  await child.call('ToolCall', {
    calls: [
      { tool: 'Bash', input: { command: 'echo first' } },
      { tool: 'Bash', input: { command: 'echo $((6*7)); sleep 600', yield_time_ms: 250 } },
    ],
  });
  const [run] = (await child.call('ListExecutions')).executions;
  await agent.bash('echo parent');
  await agent.call('StopExecution', { execution_id: run.execution_id });

  await stage.transcript.getByText('Show result').click();
  await expect(stage.row(run)).toHaveAttribute('data-depth', '1');
  await expect(stage.row(run).getByRole('figure', { name: 'Output' })).toHaveText('42');
  await screenshot(stage.page, 'tool-call');

  await stage.sidebar.getByText('/root/tests').click();
  await expect(stage.transcript.getByRole('listitem')).toHaveText([
    /ToolCall/,
    /first/,
    /sleep/,
    /ListExecutions/,
  ]);
});

test("a departed sub-agent's completion is a notice to its parent, linked to the row", async () => {
  const stage = shared();
  const agent = await stage.watch('forwarding');
  const child = agent.as('/root/tests');
  const run = await child.background(`${gate('go')}; seq 20000; exit 2`, { description: 'Count' });
  await child.depart();
  stage.release(agent, 'go');

  const notice = stage.transcript.getByRole('listitem').filter({ hasText: 'Forwarded from' });
  await expect(notice).toContainText(
    /\/root\/tests: Background command "Count" failed \(exit code 2\).*KiB of output omitted/,
  );
  await expect(notice.getByRole('figure')).toBeHidden();
  await notice.getByText('Show notice').click();
  await expect(notice.getByRole('figure')).toContainText(run.execution_id);
  await screenshot(stage.page, 'forwarded');
  await notice.getByText('Show result').click();
  await expect(stage.row(run).getByRole('figure', { name: 'Output' })).toContainText('20000');
});

test('Show result gives read-only evidence where the original row is gone', async () => {
  const stage = shared();
  const agent = await stage.watch('evidence');
  const run = await agent.background(`seq -s " " 20000; ${gate('go')}`);
  const { execution_id } = run;
  await expect(stage.header(run)).toContainText('preview truncated');
  await agent.call('StopExecution', { execution_id });
  const { event_id } = await stage.call('executions.get', { execution_id });
  deleteTranscriptEvent(stage, event_id);
  await stage.page.reload();

  await stage.transcript.getByText('Show result').first().click();
  await expect(stage.dialog).toContainText(
    /Read-only evidence.*omitted.*20000.*stopped on request/s,
  );
  await expect(stage.dialog.getByText('Full output')).toBeVisible();
  await screenshot(stage.page, 'evidence');
  await expectAccessible(stage.page);
  await stage.page.keyboard.press('Escape');
});

test('older rows fold into a counted group, and Show result reaches an older page', async () => {
  const stage = shared();
  const agent = await stage.watch('long');
  const first = await agent.background(`${gate('go')}; echo $((6*7))`, { description: 'Early' });
  await stage.fill(agent, 600);
  stage.release(agent, 'go');
  await agent.call('WriteStdin', { execution_id: first.execution_id, yield_time_ms: 30_000 });
  await stage.page.reload();

  await expect(stage.button('Load older rows')).toBeVisible();
  await stage.transcript.getByText('Show result').click();
  await expect(stage.row(first).getByRole('figure', { name: 'Output' })).toHaveText('42');
  await expect(stage.header(first)).toBeInViewport();
  await expect(stage.transcript.getByText('Background command "Early"')).toHaveCount(1);

  await stage.button(/^ran 1 command, 1 finished in the background, 585 denied/).click();
  await expect(stage.transcript.getByText('filler 3', { exact: true })).toBeVisible();
  expect(await stage.transcript.getByRole('listitem').count()).toBeLessThan(60);
});

test('the view follows only at the end, and keeps its place for older pages and other sessions', async () => {
  const stage = shared();
  const agent = await stage.watch('following');
  await stage.showEveryRow();
  await stage.fill(agent, 560);
  await stage.page.reload();
  await expect(stage.header(await agent.bash('echo followed'))).toBeInViewport();

  await stage.transcript.evaluate((scroller) => scroller.scrollTo(0, 0));
  const latest = stage.button(/^Jump to latest/);
  await expect(latest).toBeVisible();
  const view = await stage.transcript.boundingBox();
  expect((await latest.boundingBox()).y, 'it covers no row').toBeGreaterThanOrEqual(
    view.y + view.height,
  );
  const reading = stage.transcript.getByText('filler 70', { exact: true });
  const place = async () => Math.round((await reading.boundingBox()).y);
  const before = await place();
  await stage.button('Load older rows').click();
  await expect(stage.button(/Load/)).toBeHidden();
  const unseen = await agent.bash('echo unseen');
  await expect(stage.transcript.getByRole('listitem').first()).toHaveAttribute(
    'aria-setsize',
    '562',
  );
  await expect.poll(place).toBe(before);
  await expect(latest).toContainText('1 new row');

  await stage.watch('elsewhere');
  await stage.select('following');
  await expect.poll(place).toBe(before);

  await latest.click();
  await expect(stage.header(unseen)).toBeInViewport();
  await expect(stage.header(await agent.bash('echo followed again'))).toBeInViewport();
});

test("live Eval selects what is shown, and the operator's place and focus come back", async () => {
  const stage = shared();
  const other = await SocketAgent.start(stage, 'evaluating');
  const target = await other.bash('echo target');
  const agent = await stage.watch('reading');
  await stage.showEveryRow();
  await stage.fill(agent, 100);
  await expect(stage.transcript.getByText('filler 99')).toBeInViewport();
  await stage.transcript.evaluate((scroller) => scroller.scrollTo(0, 600));
  const reading = stage.transcript.getByRole('button', { name: 'filler 25 ' });
  await reading.focus();
  const before = await reading.boundingBox();

  async function evaluate(then: string, preserve_ui: boolean) {
    const shown = { session_id: other.session.id, execution_id: target.execution_id };
    const expression = `(await app.select(${JSON.stringify(shown)}), await ${then})`;
    const result = other.call('Eval', { expression, preserve_ui });
    await stage.call('approvals.approve', { id: (await stage.nextCard()).id });
    await expect(stage.header(target)).toHaveAttribute('aria-expanded', 'true');
    return { result };
  }

  const gatePath = JSON.stringify(`${other.session.workspace}/go`);
  const waiting = `new Promise((done) => setInterval(() => require('node:fs').existsSync(${gatePath}) && done(1), 20))`;
  const { result } = await evaluate(waiting, true);
  stage.release(other, 'go');
  expect(await result).toMatchObject({ isError: false });
  await expect(reading).toBeFocused();
  await expect.poll(() => reading.boundingBox()).toEqual(before);

  await (await evaluate('1', false)).result;
  await stage.settle();
  await expect(stage.page.getByRole('heading', { level: 1 })).toHaveText('evaluating');
});
