import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import { Deck } from '../testing/deck';
import { startBaseline } from './baseline';
import type { Figure } from './figure';
import { interleave, memoryMb, timed } from './statistics';

const BYTES = 60 * MIB;
const PRINT = `yes 'an ordinary line of a build log, of about the usual length' | head -c ${BYTES}`;

export async function run(): Promise<Figure[]> {
  const deck = await Deck.start();
  const plain = await startBaseline({ cwd: deck.workspace, env: deck.env });
  try {
    const agent = await deck.agent();
    await agent.bash('true');
    const { pid } = await deck.call('system.hello', {});
    // Resets the high-water mark, so that start-up does not hide a later peak.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    const before = memoryMb(pid);
    const ms = await interleave(
      {
        redirect: () => {
          rmSync(join(deck.workspace, 'out'), { force: true });
          return plain.time(['bash', '-c', `${PRINT} > out`]);
        },
        captured: () =>
          timed(async () => {
            const { output_bytes, text } = await agent.bash(PRINT);
            if (output_bytes !== BYTES) throw new Error(text);
          }),
      },
      { rounds: 15, warmUp: 1 },
    );
    return [
      { name: '60 MiB, redirected to a file', value: ms.redirect, unit: 'ms' },
      { name: '60 MiB, confined and captured', value: ms.captured, unit: 'ms' },
      { name: 'captured / redirected', value: ms.captured / ms.redirect, unit: 'x', atMost: 1.3 },
      {
        name: "the supervisor's added peak memory",
        value: memoryMb(pid, 'VmHWM') - before,
        unit: 'MB',
        atMost: 50,
      },
    ];
  } finally {
    plain.stop();
    await deck.dispose();
  }
}
