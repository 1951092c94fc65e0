import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { asking } from '../testing/agent';
import { expect, screenshot, test } from './testing/fixtures';

test('a command runs confined, a click opens the network, and history outlasts a restart', async ({
  app,
}) => {
  let requests = 0;
  const server = createServer((_request, response) => response.end(`answer number ${++requests}`));
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  const fetchIt = `curl -sS http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const agent = await app.agent();

  await test.step('the MCP client runs a command', async () => {
    expect(await agent.bash('echo inside | tee note')).toMatchObject({
      outcome: 'success',
      output: 'inside\n',
      sandbox: { tier: 'workspace-write', enforcement: 'full', network: false },
    });
    expect(readFileSync(join(app.workspace, 'note'), 'utf8')).toBe('inside\n');
    await expect(app.page.getByText('echo inside | tee note')).toBeVisible();
  });

  await test.step('it can neither write outside the workspace nor reach the network', async () => {
    const outside = join(app.scratch.home, 'escaped');
    expect(await agent.bash(`echo out > ${outside}`)).toMatchObject({
      outcome: 'failure',
      output: expect.stringContaining('Read-only file system'),
    });
    expect(existsSync(outside)).toBe(false);
    expect((await agent.bash(fetchIt)).outcome).toBe('failure');
  });

  await test.step("it cannot read the window's data", async () => {
    const windowData = await app.electron.evaluate(({ app }) => app.getPath('userData'));
    expect(existsSync(windowData)).toBe(true);
    expect((await agent.bash(`ls ${windowData}`)).outcome).toBe('failure');
  });

  await test.step('a request for the network shows a card, and a click allows it', async () => {
    const asked = agent.bash(fetchIt, asking({ network: true }));
    const allow = app.page.getByRole('button', { name: 'Allow once' });
    await expect(allow).toBeVisible();
    await expect(app.page.getByText('The test needs it.')).toBeVisible();
    await screenshot(app.page, 'main-job-card');
    expect(requests).toBe(0);

    await allow.click();
    expect(await agent.pollUntil(await asked)).toMatchObject({
      outcome: 'success',
      output: 'answer number 1',
      sandbox: { network: true },
    });
    await expect(allow).toBeHidden();
  });

  await test.step('after a restart the output is still there', async () => {
    await app.restart();
    await app.page.getByText(fetchIt).last().click();
    await expect(app.page.getByText('answer number 1')).toBeVisible();
    await screenshot(app.page, 'main-job-restarted');
    expect(requests).toBe(1);
  });
});
