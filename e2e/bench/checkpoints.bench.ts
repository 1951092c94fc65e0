import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent } from '../testing/agent';
import { Deck } from '../testing/deck';
import { bareBubblewrap, startBaseline } from './baseline';
import type { Figure } from './figure';
import { processorMs } from './processes';
import { interleave, memoryMb, timed } from './statistics';

const ROUNDS = 150;
/** Each run writes a new content, so that the store has to keep it. */
const WRITE = 'echo $RANDOM$RANDOM > written';

/** 100,000 files of about 1 KB, no two alike. */
function makeLargeWorkspace(root: string): void {
  for (let folder = 0; folder < 2000; folder += 1) {
    mkdirSync(join(root, `d${folder}`), { recursive: true });
    for (let file = 0; file < 50; file += 1) {
      writeFileSync(join(root, `d${folder}`, `f${file}`), `${folder} ${file}\n`.repeat(128));
    }
  }
}

/** So that neither contender waits for the disk to take what was written before it. */
function flushDisk(folder: string): void {
  execFileSync('sync', ['--file-system', folder]);
}

/** Gives the processor time that `cp -a` took, which other work on the machine hardly changes. */
function copyTree(from: string, to: string): number {
  const script = 'TIMEFORMAT="%U %S"; { time cp -a "$0" "$1"; } 2>&1';
  const times = execFileSync('bash', ['--norc', '-c', script, from, to], {
    env: { PATH: process.env.PATH },
  });
  const [user, system] = times.toString().split(' ').map(Number);
  return 1000 * (user + system);
}

function writeOneFile(agent: Agent, isRecorded: boolean): () => Promise<number> {
  return () =>
    timed(async () => {
      const { exit_code, changes, text } = await agent.pollUntil(await agent.bash(WRITE));
      const files = changes ? changes.created + changes.changed : 0;
      if (exit_code !== 0 || files !== Number(isRecorded)) throw new Error(text);
    });
}

export async function run(): Promise<Figure[]> {
  const on = await Deck.start('checkpoints: {wait_seconds: 600}');
  const off = await Deck.start('checkpoints: false');
  const plain = await startBaseline({ cwd: off.workspace, env: off.env });
  const large = join(on.scratch.root, 'large');
  const copy = join(off.scratch.root, 'large');
  try {
    makeLargeWorkspace(large);
    let copyingWork = 0;
    flushDisk(large);
    const copying = await timed(() => {
      copyingWork = copyTree(large, copy);
    });
    flushDisk(copy);
    const agentIn = async (deck: Deck, workspace: string) =>
      deck.agent({ session: await deck.session({ workspace }), budgetMs: 120_000 });
    const recorded = writeOneFile(await agentIn(on, large), true);

    const { pid } = await on.call('system.hello', {});
    const workBefore = processorMs([pid]);
    let isCapturing = true;
    const capturing = recorded();
    void Promise.allSettled([capturing]).then(() => {
      isCapturing = false;
    });
    let slowestAnswer = 0;
    while (isCapturing) {
      slowestAnswer = Math.max(slowestAnswer, await timed(() => on.call('system.hello', {})));
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    const capture = await capturing;
    const captureWork = processorMs([pid]) - workBefore;

    const bare = bareBubblewrap(off.workspace).with(-1, WRITE);
    const ms = await interleave(
      {
        bare: () => plain.time(bare),
        off: writeOneFile(await agentIn(off, copy), false),
        on: recorded,
        small: writeOneFile(await agentIn(on, on.workspace), true),
        smallOff: writeOneFile(await agentIn(off, off.workspace), false),
      },
      { rounds: ROUNDS, warmUp: 20 },
    );
    const peak = async (deck: Deck) => memoryMb((await deck.call('system.hello', {})).pid, 'VmHWM');
    return [
      { name: 'a write in bare bwrap', value: ms.bare, unit: 'ms' },
      { name: 'a write among 100,000 files, checkpoints off', value: ms.off, unit: 'ms' },
      { name: 'a write among 100,000 files, checkpoints on', value: ms.on, unit: 'ms' },
      { name: "the checkpoint's own cost, 100,000 files", value: ms.on - ms.off, unit: 'ms' },
      { name: "the checkpoint's own cost, one file", value: ms.small - ms.smallOff, unit: 'ms' },
      { name: 'cp -a of 100,000 files', value: copying, unit: 'ms' },
      { name: 'the first capture', value: capture, unit: 'ms' },
      { name: 'processor time of cp -a', value: copyingWork, unit: 'ms' },
      { name: 'processor time of the first capture', value: captureWork, unit: 'ms' },
      { name: "the supervisor's slowest answer meanwhile", value: slowestAnswer, unit: 'ms' },
      { name: 'on / off', value: ms.on / ms.off, unit: 'x', atMost: 1.2 },
      { name: 'on / bare bwrap', value: ms.on / ms.bare, unit: 'x', atMost: 1.5 },
      { name: '100,000 files / one', value: ms.on / ms.small, unit: 'x', atMost: 1.2 },
      { name: 'the first capture / cp -a', value: capture / copying, unit: 'x', atMost: 2 },
      {
        name: 'more memory at the peak',
        value: (await peak(on)) - (await peak(off)),
        unit: 'MB',
        atMost: 100,
      },
    ];
  } finally {
    plain.stop();
    // Several at once: a disk that discards freed blocks takes minutes to remove them one by one.
    await Promise.all([large, copy].map((tree) => rm(tree, { recursive: true, force: true })));
    await Promise.all([on.dispose(), off.dispose()]);
  }
}
