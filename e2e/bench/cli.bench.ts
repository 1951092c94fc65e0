import { Deck, WATCHDECK } from '../testing/deck';
import { startBaseline } from './baseline';
import type { Figure } from './figure';
import { interleave } from './statistics';
import { furnishHome, furnishWorkspace } from './used-world';

export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  furnishHome(deck.scratch);
  furnishWorkspace(deck.scratch, deck.workspace);
  await deck.serve();
  const plain = await startBaseline({ cwd: deck.workspace, env: deck.env });
  try {
    const ms = await interleave(
      {
        node: () => plain.time(['node', '-e', '0']),
        run: () => plain.time([...WATCHDECK, 'run', '--', 'true']),
      },
      { rounds: 60, warmUp: 10 },
    );
    return [
      { name: 'node -e 0', value: ms.node, unit: 'ms' },
      { name: 'watchdeck run -- true', value: ms.run, unit: 'ms' },
      { name: 'run / node', value: ms.run / ms.node, unit: 'x', atMost: 2 },
    ];
  } finally {
    plain.stop();
    await deck.dispose();
  }
}
