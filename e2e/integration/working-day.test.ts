import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ON_AND_OFF, writeFile } from '../../electron/supervisor/engine/sandbox/testing/world';
import { Deck } from '../testing/deck';

const PROJECT = {
  '../package/package.json': '{"name":"greeting","version":"1.0.0"}',
  '../package/index.js': 'module.exports = "hello"',
  '.gitignore': 'node_modules\ndist\n.venv\n',
  'package.json': JSON.stringify({
    scripts: { build: 'node build.js', test: 'node --test page.test.js', dev: 'node server.js' },
  }),
  'build.js': `const fs = require('fs');
    fs.mkdirSync('dist'); fs.writeFileSync('dist/page', require('greeting'));`,
  'page.test.js': `require('node:test')('page', () =>
    require('assert').equal(require('fs').readFileSync('dist/page', 'utf8'), 'hello'));`,
  'server.js': `require('http')
    .createServer((_, response) => response.end(require('fs').readFileSync('dist/page')))
    .listen(3000, '127.0.0.1', () => console.log('listening'));`,
};

const SET_UP = `tar czf greeting.tgz -C .. package
  git config --global user.name Test; git config --global user.email test@localhost
  git init -qb main; git add .; git commit -qm start`;

test.each(process.env.WATCHDECK_FULL ? ON_AND_OFF : [true])(
  'a day of ordinary work takes one card (landlock: %s)',
  { timeout: 240_000 },
  async (landlock) => {
    const deck = await Deck.start(`landlock: ${landlock}`);
    onTestFinished(() => deck.dispose());
    const onHost = (script: string) =>
      execFileSync('bash', ['-ec', script], { cwd: deck.workspace, env: deck.env }).toString();
    for (const [name, text] of Object.entries(PROJECT)) writeFile(join(deck.workspace, name), text);
    onHost(SET_UP);

    const agent = await deck.agent();
    const succeeds = async (command: string): Promise<string> => {
      const first = await agent.bash(command);
      expect(first.state, command).not.toBe('awaiting_approval');
      const result = await agent.pollUntil(first);
      expect(result, result.text).toMatchObject({
        exit_code: 0,
        sandbox: { tier: 'workspace-write', enforcement: 'full', network: false },
      });
      return result.output;
    };

    await succeeds('npm install --offline --no-audit ./greeting.tgz');
    await succeeds('npm run build && npm test 2>&1 | tail -20');

    const firstCommit = agent.bash('git add -A && git commit -qm "Add the greeting"');
    await deck.call('approvals.approve', { id: (await deck.nextCard()).id, scope: 'workspace' });
    expect(await agent.pollUntil(await firstCommit)).toMatchObject({ exit_code: 0 });

    const server = await agent.background('npm run dev');
    await agent.pollUntil(server, (seen) => seen.output.includes('listening'));
    expect(await succeeds('curl -sS http://127.0.0.1:3000')).toBe('hello');
    await agent.call('StopExecution', { execution_id: server.execution_id });

    await succeeds(`python3 -m venv .venv && echo 'print(6 * 7)' > answer.py`);
    expect(await succeeds('. .venv/bin/activate && pip --version && python answer.py')).toMatch(
      /\.venv.*\n42\n/,
    );
    await succeeds('git switch -qc native && git add answer.py && git commit -qm "Add the answer"');

    await succeeds(
      `echo 'int main(void) { return 0; }' > main.c && cc -o dist/main main.c && dist/main`,
    );
    await succeeds('git add . && git commit -qm "Add the program" && git status --short');

    expect(onHost('git log --format=%s; git status --porcelain')).toBe(
      'Add the program\nAdd the answer\nAdd the greeting\nstart\n',
    );
    expect(await deck.call('approvals.list', {})).toEqual([]);
  },
);
