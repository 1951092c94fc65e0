import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Card } from '@shared/approval';
import { isCard } from '@shared/inbox';
import { expect, onTestFinished, test } from 'vitest';
import { condaTool, npmTool } from '../../build/testing/tools';
import { startNpmRegistry } from '../../electron/supervisor/engine/network/testing/npm-registry';
import { onHost, serveGit } from '../../electron/supervisor/features/git-gate/testing/twins';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { type Agent, asking } from '../testing/agent';
import { Deck } from '../testing/deck';

const PRE_COMMIT = `repos:
  - repo: local
    hooks: [{id: compile, name: compiles, language: system, entry: python3 -m py_compile, types: [python]}]`;

/** A web project with husky and a submodule, freshly cloned, and a Python project beside it. */
const setUp = (forge: string, registry: string, husky: string) => `
  git config --global user.name Test; git config --global user.email test@localhost
  git config --global init.defaultBranch main
  publish() { git add .; git commit -qm start; git clone -q --bare . ../$1.git; git -C ../$1.git config http.receivepack true; }
  git init -q ../library; (cd ../library; echo 1 >theme.css; publish theme)
  git init -q ../first; cd ../first
  git submodule -q add ${forge}/theme.git theme
  tar czf husky.tgz -C ${husky} --transform 's,^\\.,package,' .
  echo '{"scripts":{"prepare":"husky","test":"node -r greeting -e 0"},
    "dependencies":{"greeting":"1.0.0","husky":"file:husky.tgz"}}' >package.json
  printf 'registry=${registry}\\nupdate-notifier=false\\n' >.npmrc; echo node_modules >.gitignore
  mkdir .husky; echo 'echo husky checked' >.husky/pre-commit; publish shop
  git clone -q ${forge}/shop.git ../work
  cd ../api; git init -q; echo '${PRE_COMMIT}' >.pre-commit-config.yaml
  printf '.venv\\n__pycache__\\n' >.gitignore; git add .; git commit -qm start`;

/** What both projects and the remote hold, less the ids of commits and the servers' addresses. */
const STATE = `for project in ../work ../api ../shop.git; do
    git -C $project config --local --list | grep -v url=
    git -C $project for-each-ref --format='%(refname) %(subject)'
    git -C $project worktree list | wc -l
  done
  git status --porcelain --branch; git -C ../api status --porcelain --branch
  git ls-files --recurse-submodules; git -C ../api ls-files; ls node_modules .husky/_ ../api/.git/hooks`;

test('two days with pnpm, husky, pre-commit and remotes take five cards, then none', {
  timeout: 480_000,
}, async () => {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  const { scratch } = deck;
  const [pnpm, husky] = [await npmTool('pnpm', '10.18.0'), await npmTool('husky', '9.1.7')];
  deck.env.PATH = [pnpm.bin, await condaTool('pre-commit', '4.7.0'), deck.env.PATH].join(delimiter);
  const registry = await startNpmRegistry(scratch.root);
  const apiFolder = join(scratch.root, 'api');
  const control = createScratch();
  onTestFinished(control.remove);
  control.env.PATH = deck.env.PATH;
  for (const user of [scratch, control]) {
    mkdirSync(join(user.root, 'api'));
    await onHost(user, `echo 'export PATH=${deck.env.PATH}' >~/.profile`);
    await onHost(user, setUp(await serveGit(user), registry.url, husky.folder));
  }
  await deck.serve();

  async function day(name: string): Promise<Card[]> {
    const cards: Card[] = [];
    const succeeds = async (agent: Agent, command: string, input = {}): Promise<string> => {
      await onHost(control, agent === api ? `cd ../api; ${command}` : command);
      const call = agent.bash(command, input).then((first) => agent.pollUntil(first));
      const pause = () => new Promise<undefined>((resolve) => setTimeout(resolve, 50, undefined));
      for (;;) {
        const result = await Promise.race([call, pause()]);
        if (result) {
          expect(result, result.text).toMatchObject({
            exit_code: 0,
            sandbox: { enforcement: 'full' },
          });
          expect(result.output, command).not.toMatch(/error|read-only/i);
          return result.output;
        }
        for (const card of (await deck.call('inbox.list', {})).filter(isCard)) {
          cards.push(card);
          await deck.call('approvals.approve', {
            id: card.id,
            scope: card.remember ? 'workspace' : 'once',
          });
        }
      }
    };
    const [web, api] = [
      await deck.agent(),
      await deck.agent({ session: await deck.session({ workspace: apiFolder }) }),
    ];
    const install = 'git submodule update --init && pnpm install && pnpm test';
    const registryHost = asking({ network: [new URL(registry.url).host] });
    expect(await succeeds(web, install, registryHost)).toContain('hello from the registry');
    const commit = `echo ${name} >${name}.js && pnpm test && git add -A && git commit -m ${name}`;
    expect(await succeeds(web, commit)).toContain('husky checked');
    await succeeds(
      web,
      `git worktree add ../next -b ${name} origin/main && cd ../next && git rebase main && git push -u origin ${name}`,
    );
    await succeeds(web, `cd ../next && echo fix >>${name}.js && git commit -qam fix && git log -1`);
    await succeeds(web, 'git worktree remove ../next && git worktree prune');

    const python = `python3 -m venv --without-pip .venv && pre-commit install && echo 'print(42)' >${name}.py && .venv/bin/python ${name}.py && git add -A && git commit -m ${name}`;
    expect(await succeeds(api, python)).toMatch(/compiles\.+Passed/);
    expect(await onHost(scratch, STATE)).toBe(await onHost(control, STATE));
    await Promise.all([web.close(), api.close()]);
    return cards;
  }

  const first = await day('monday');
  expect(first.map(({ kind }) => kind)).toEqual([
    'grant',
    'git_change',
    'grant',
    'grant',
    'git_change',
  ]);
  expect(await day('tuesday')).toEqual([]);
  expect(
    await onHost(
      scratch,
      'git rev-parse --abbrev-ref tuesday@{upstream}; git -C ../shop.git log --format=%s tuesday; cat theme/theme.css',
    ),
  ).toBe('origin/tuesday\ntuesday\nmonday\nstart\n1\n');
});
