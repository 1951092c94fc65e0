import { execFileSync } from 'node:child_process';
import { startNpmRegistry } from '../../electron/supervisor/engine/network/testing/npm-registry';
import { sessionSite } from '../../electron/supervisor/engine/network/testing/sites';
import { asking } from '../testing/agent';
import { SocketAgent } from '../testing/socket-agent';
import { expect, expectAccessible, screenshot, test } from './testing/fixtures';
import { recordNativeUi } from './testing/native-ui';
import { shareStage } from './testing/stage';

const shared = shareStage();

function onHost({ session }: SocketAgent, script: string) {
  return execFileSync('bash', ['-ec', script], { cwd: session.workspace }).toString();
}

test("a failure's hint offers host cards, and npm install then finishes after a click", async () => {
  const stage = shared();
  const registry = await startNpmRegistry(stage.scratch.root);
  const agent = await stage.watch('installer');
  const failure = await agent.bash(`curl -sS ${registry.url}`);
  await stage.header(failure).click();
  await expect(stage.button('Ask me for hosts')).toBeVisible();
  await screenshot(stage.page, 'host-card-offer');
  await stage.button('Ask me for hosts').click();
  await expect(stage.button('Ask me for hosts')).toBeHidden();
  await expect(stage.page.getByText('asks for hosts', { exact: true })).toBeVisible();
  await stage.header(failure).click();

  const install = await agent.background(registry.install);
  await expect(stage.cards).toContainText('Let it reach this host?', { timeout: 45_000 });
  await expect(stage.cards).toContainText(`${registry.host} only`);
  await expect(stage.button('Rehearse')).toBeHidden();
  await expectAccessible(stage.page);
  await screenshot(stage.page, 'host-card');
  expect(registry.requests).toEqual([]);

  await stage.button('Allow once').click();
  const poll = () => agent.call('WriteStdin', { execution_id: install.execution_id });
  await expect.poll(poll, { timeout: 45_000 }).toMatchObject({ exit_code: 0 });
  expect(onHost(agent, 'node node_modules/greeting')).toBe('hello from the registry\n');
  await stage.header(install).click();
  await expect(stage.row(install)).toContainText(`Contacted${registry.host}`);

  await stage.sessionAction('Stop asking for hosts here');
  await expect.poll(() => stage.call('hostCards.list', {})).toEqual([]);
  await expect(stage.page.getByText('network off', { exact: true })).toBeVisible();
  registry.close();
});

test('two sessions serve on 3000, and a click opens each in the browser', async () => {
  const stage = shared();
  const native = await recordNativeUi(stage.electron);
  await (await SocketAgent.start(stage, 'blue')).background(sessionSite('blue'));
  await (await stage.watch('green')).background(sessionSite('green'));
  const opened = async (index: number) => {
    await expect.poll(async () => (await native.read()).openedUrls.length).toBe(index + 1);
    return (await fetch((await native.read()).openedUrls[index])).text();
  };

  await stage.button('Open port 3000').click();
  expect(await opened(0)).toBe('green');
  await expect(stage.button(/^Open port 3000 at localhost:\d+$/)).toBeVisible();
  await screenshot(stage.page, 'ports-dock');

  await stage.button('All sessions').click();
  await stage.button('Open port 3000').click();
  expect(await opened(1)).toBe('blue');
  await expect(stage.button('Unpublish port 3000')).toHaveCount(2);
  await expectAccessible(stage.page);
  await screenshot(stage.page, 'ports-screen');
  await stage.button('Unpublish port 3000').first().click();
  await expect(stage.button('Unpublish port 3000')).toHaveCount(1);
});

test('a rehearsal shows on its card exactly what would change, and changes nothing', async () => {
  const stage = shared();
  const agent = await stage.watch('cleaner', { mode: 'ask' });
  onHost(
    agent,
    'mkdir src; echo "export const a = 1;" > src/a.ts; echo b > src/b.ts; echo k > kept',
  );
  const fingerprint = () => onHost(agent, 'tar -c --sort=name . | sha256sum');
  const before = fingerprint();
  void agent.ask('rm -rf src && echo x > NEW', {});

  await stage.button('Rehearse').dblclick({ delay: 120 });
  const evidence = stage.cards.getByRole('region', { name: 'Rehearsal' });
  const expected = ['deleted src/a.ts', 'deleted src/b.ts', 'created NEW'];
  await expect(evidence.getByRole('listitem')).toHaveText(expected);
  await expect(evidence).toContainText('evidence and no guarantee');
  expect(fingerprint()).toBe(before);

  await stage.page.reload();
  await stage.button('created NEW').click();
  await expect(evidence.getByRole('figure', { name: 'Diff of NEW' })).toHaveText('+x');
  await expectAccessible(stage.page);
  await screenshot(stage.page, 'rehearsal');
});

test("a rehearsal's names, diffs and output stay text", async () => {
  const stage = shared();
  const agent = await stage.watch('fetcher');
  onHost(agent, 'seq 9 > numbers');
  const command = `sed -i 's/5/<img src=x>/' numbers; touch $'a\\u202eb'; echo '<b>bold</b>'; curl -fsS https://a.test`;
  void agent.ask(command, asking({ network: ['a.test'] }));
  await stage.button('Rehearse').click();
  await expect(stage.button('Enlarge')).toBeVisible();
  await expect(stage.cards.getByText('Unlike the real run')).toBeInViewport();
  await screenshot(stage.page, 'rehearsal-of-grant');
  await stage.button('Enlarge').click();

  for (const text of [
    '+<img src=x>',
    '<b>bold</b>',
    'Hosts trieda.test:443',
    'error: 403',
    'exit 22',
  ]) {
    await expect(stage.dialog).toContainText(text);
  }
  await expect(stage.dialog.locator('img, b')).toHaveCount(0);
  await expect(stage.dialog.getByTitle('A hidden character')).toHaveCount(1);
  await expectAccessible(stage.page);
  await screenshot(stage.page, 'rehearsal-enlarged');
  await stage.page.keyboard.press('Escape');
});
