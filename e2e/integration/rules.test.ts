import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Mode } from '@shared/session';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ON_AND_OFF } from '../../electron/supervisor/engine/sandbox/testing/world';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';

const CONFINED_SUCCESS = { exit_code: 0, sandbox: { enforcement: 'full' } };

describe.each(ON_AND_OFF)('with landlock: %s', (landlock) => {
  let deck: Deck;
  beforeAll(async () => {
    deck = await Deck.start(`landlock: ${landlock}`);
    const identity = '[user]\nname = Test\nemail = test@example.com\n';
    writeFileSync(join(deck.scratch.home, '.gitconfig'), identity);
  });
  afterAll(() => deck.dispose());

  /** An agent in a new repository, whose npm stays offline. */
  async function createProject(mode: Mode, scripts = {}) {
    const workspace = mkdtempSync(join(deck.scratch.root, 'project-'));
    const onHost = (script: string) =>
      execFileSync('bash', ['-ec', script], { cwd: workspace, env: deck.env }).toString();
    onHost('git init -q; git commit -q --allow-empty -m First');
    writeFileSync(join(workspace, 'package.json'), JSON.stringify({ scripts }));
    writeFileSync(join(workspace, '.npmrc'), 'offline=true\naudit=false\nupdate-notifier=false\n');
    const agent = await deck.agent({ session: await deck.session({ workspace, mode }) });
    return {
      workspace,
      onHost,
      agent,
      addRule: (action: string, pattern: string) =>
        deck.json('rules', 'add', action, pattern, '--workspace', workspace),
      /** The card that a command raises, which is then denied. */
      async cardOf(command: string, input = {}) {
        const call = agent.bash(command, input);
        const card = await deck.nextCard();
        await deck.call('approvals.deny', { id: card.id });
        expect(await call, command).toMatchObject({ ending: 'denied' });
        return card;
      },
    };
  }

  test('a deny rule holds however the command is spelled, and spares mere text', async () => {
    const { agent, addRule, onHost } = await createProject('edits');
    const first = agent.bash('git commit --allow-empty -m Second');
    await deck.call('approvals.approve', { id: (await deck.nextCard()).id, scope: 'session' });
    expect(await first).toMatchObject(CONFINED_SUCCESS);

    await addRule('deny', 'git commit *');
    const commit = 'commit --allow-empty -m Third';
    for (const command of [
      `git -C . ${commit}`,
      `A=1 git ${commit}`,
      `true && git ${commit}`,
      `/usr/bin/git ${commit}`,
      `bash -c 'git ${commit}'`,
      `echo $(git ${commit})`,
    ]) {
      expect(await agent.bash(command), command).toMatchObject({
        ending: 'denied',
        text: expect.stringContaining('`git commit *`'),
      });
    }
    expect(await agent.bash("echo 'git commit'")).toMatchObject({ output: 'git commit\n' });
    expect(onHost('git log --format=%s')).toBe('Second\nFirst\n');
  });

  test('a rule for git log allows no other git, and no card proposes a bare program', async () => {
    const { agent, addRule, cardOf, workspace } = await createProject('ask');
    await addRule('allow', 'git log *');
    // A computed word may be any option, so only the rule lets this one run.
    expect(await agent.bash('git log --format=%s $(echo HEAD)')).toMatchObject(CONFINED_SUCCESS);
    expect((await cardOf('git push')).remember?.patterns).toEqual(['git push *']);
    await cardOf('git log --output=f');
    expect(existsSync(join(workspace, 'f'))).toBe(false);
    for (const command of ['git', 'python3', 'echo 1 | node', 'python3 - <<END\npass\nEND']) {
      expect((await cardOf(command)).remember, command).toBeUndefined();
    }
  });

  test('an allow rule holds behind harmless variables only', async () => {
    const { agent, addRule, cardOf } = await createProject('ask', { test: 'echo tested $CI' });
    await addRule('allow', 'npm test *');
    await addRule('allow', 'tail *');
    const command = 'CI=1 npm test -- b.js 2>&1 | tail -5';
    expect(await agent.bash(command)).toMatchObject({
      ...CONFINED_SUCCESS,
      output: expect.stringContaining('tested 1 b.js'),
    });
    for (const variable of ['LD_PRELOAD', 'PATH']) {
      expect((await cardOf(`${variable}=. ${command}`)).reason).toContain(`It sets ${variable}`);
    }
  });

  test('network for npm install does not spread to the command after it', async () => {
    const requested: string[] = [];
    const server = createServer((request, response) => {
      requested.push(request.url);
      response.end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const curl = `curl -sS http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { agent, cardOf } = await createProject('edits', { prepare: `${curl}/npm || true` });

    const first = agent.bash('npm install', asking({ network: true }));
    const card = await deck.nextCard();
    expect(card.remember?.patterns).toEqual(['npm install *']);
    await deck.call('approvals.approve', { id: card.id, scope: 'workspace' });
    await first;
    await agent.bash('npm install | tail -1');
    expect(requested).toEqual(['/npm', '/npm']);

    const compound = `npm install && ${curl}/other`;
    expect(await agent.bash(compound)).toMatchObject({ exit_code: 7, sandbox: { network: false } });
    const { reason } = await cardOf(compound, asking({ network: true }));
    expect(reason).toContain('does not extend to `curl');
    expect(requested).toEqual(['/npm', '/npm']);
  });
});
