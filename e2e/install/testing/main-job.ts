import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { expect, onTestFinished } from 'vitest';
import { runQuietly } from '../../../build/setup/programs';
import { dropRoot, giveToOrdinaryUser } from '../../../build/testing/ordinary-user';
import { createScratch } from '../../../electron/supervisor/testing/scratch';
import { Agent, asking } from '../../testing/agent';
import { Deck } from '../../testing/deck';
import { startDisplay } from '../../testing/display';

export interface Installation {
  /** The installed command. */
  watchdeck: string;
  /** What to give Electron, for the run that Playwright drives. */
  appArguments: string[];
  asOrdinaryUser: boolean;
  env?: Record<string, string>;
}

async function startServer() {
  const server = createServer((_request, response) => response.end('reached the server'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/**
 * An agent's command runs confined, the operator allows the network with a click, and the output is
 * still there after `watchdeck` has opened the window again.
 */
export async function runMainJob(installation: Installation) {
  const scratch = createScratch();
  const cwd = scratch.workspace;
  const display = await startDisplay();
  onTestFinished(display.stop);
  const env = { ...scratch.env, DISPLAY: display.name, ...installation.env };
  const user = ['/usr/bin/env', ...(installation.asOrdinaryUser ? dropRoot() : [])] as const;
  if (installation.asOrdinaryUser) {
    for (const folder of [scratch.root, scratch.home, cwd, scratch.env.WATCHDECK_HOME]) {
      giveToOrdinaryUser(folder);
    }
  }
  const deck = new Deck(scratch);
  onTestFinished(() => deck.dispose());
  const watchdeck = (...args: string[]) =>
    runQuietly([...user, installation.watchdeck, ...args], { cwd, env });

  const { electron } = JSON.parse(await watchdeck('doctor', '--json'));
  const executablePath = join(scratch.root, 'start-electron');
  writeFileSync(executablePath, `#!/bin/sh\nexec ${user.join(' ')} '${electron}' "$@"\n`, {
    mode: 0o755,
  });
  const app = await _electron.launch({
    executablePath,
    args: installation.appArguments,
    chromiumSandbox: installation.asOrdinaryUser,
    cwd,
    env,
  });
  const window = await app.firstWindow();

  const agent = await Agent.attach([...user, installation.watchdeck, 'mcp'], { cwd, env });
  onTestFinished(() => agent.close());
  const outside = join(scratch.root, 'outside');
  const confined = await agent.bash(`echo kept > inside && id -u && echo lost > ${outside}`);
  expect(confined).toMatchObject({ exit_code: 1, sandbox: { enforcement: 'full' } });
  expect([existsSync(join(cwd, 'inside')), existsSync(outside)]).toEqual([true, false]);
  if (installation.asOrdinaryUser) expect(Number.parseInt(confined.output, 10)).toBeGreaterThan(0);
  expect((await agent.bash('test -t 0 && echo terminal', { tty: true })).output).toContain(
    'terminal',
  );

  const pending = agent.bash(`curl -sS ${await startServer()}`, asking({ network: true }));
  await window.getByRole('button', { name: 'Allow once' }).click();
  const fetched = await agent.pollUntil(await pending);
  expect(fetched.output).toBe('reached the server');
  await agent.close();
  await app.close();

  await watchdeck();
  const shownWindow = ['xwininfo', '-display', env.DISPLAY, '-root', '-tree'] as const;
  await expect.poll(() => runQuietly(shownWindow)).toMatch(/"[^"]*Watchdeck": .* \d{3,}x\d{3,}/);
  expect(await watchdeck('output', fetched.execution_id)).toBe('reached the server');
}
