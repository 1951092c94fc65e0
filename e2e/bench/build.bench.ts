import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { Deck } from '../testing/deck';
import { startBaseline } from './baseline';
import type { Figure } from './figure';
import { interleave, timed } from './statistics';
import { furnishHome, furnishWorkspace } from './used-world';

const ROUNDS = 9;
const SOURCES = ['shared', 'electron/native', 'tsconfig.json'];
const BUILD_AND_TEST = [
  'cc -O2 -D_GNU_SOURCE -o out/init electron/native/*.c',
  'node_modules/.bin/tsc -p shared',
  // These two options keep vitest from writing among the packages, which are the checkout's.
  'node_modules/.bin/vitest run --no-cache --configLoader=runner',
].join(' && ');

/** A part of Watchdeck itself. Each side has its own copy, so neither sees the other's writes. */
function makeProject(deck: Deck, name: string): string {
  const workspace = join(deck.scratch.root, name);
  furnishWorkspace(deck.scratch, workspace);
  for (const source of SOURCES) {
    cpSync(join(installationRoot, source), join(workspace, source), { recursive: true });
  }
  symlinkSync(join(installationRoot, 'node_modules'), join(workspace, 'node_modules'));
  const config = { resolve: { alias: { '@shared': join(workspace, 'shared') } } };
  writeFileSync(join(workspace, 'vitest.config.mjs'), `export default ${JSON.stringify(config)}`);
  return workspace;
}

function emptyOutput(workspace: string): void {
  rmSync(join(workspace, 'out'), { recursive: true, force: true });
  mkdirSync(join(workspace, 'out'));
}

export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  furnishHome(deck.scratch);
  const [inside, outside] = ['inside', 'outside'].map((name) => makeProject(deck, name));
  await deck.serve();
  const plain = await startBaseline({ cwd: outside, env: deck.env });
  try {
    const session = await deck.session({ workspace: inside });
    const agent = await deck.agent({ session });
    const confined = async (): Promise<void> => {
      const patient = { yield_time_ms: 30_000 };
      let result = await agent.bash(BUILD_AND_TEST, patient);
      while (result.state === 'running') {
        result = await agent.call('WriteStdin', { execution_id: result.execution_id, ...patient });
      }
      if (result.exit_code !== 0 || result.sandbox.enforcement !== 'full') {
        throw new Error(result.text);
      }
    };
    const ms = await interleave(
      {
        outside: () => {
          emptyOutput(outside);
          return plain.time(['bash', '-c', BUILD_AND_TEST]);
        },
        inside: () => {
          emptyOutput(inside);
          return timed(confined);
        },
      },
      { rounds: ROUNDS, warmUp: 1 },
    );
    return [
      { name: 'cc, tsc and vitest, outside', value: ms.outside, unit: 'ms' },
      { name: 'the same through a Bash call', value: ms.inside, unit: 'ms' },
      { name: 'inside / outside', value: ms.inside / ms.outside, unit: 'x', atMost: 1.05 },
    ];
  } finally {
    plain.stop();
    await deck.dispose();
  }
}
