import { spawn } from 'node:child_process';
import { globSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npmTool } from '../../build/testing/tools';
import { appArguments, findElectron } from '../../electron/cli/electron-runtime';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Deck } from '../testing/deck';
import { bareBubblewrap, startBaseline } from './baseline';
import { confinedTrue, trueBackToBack, trueWithNoSpare } from './confined-true';
import type { Figure } from './figure';
import { interleave } from './statistics';
import { furnishHome, furnishWorkspace } from './used-world';

const CODEX_VERSION = '0.177.3';
const ROUNDS = 150;

function makeLargeWorkspace(root: string): string {
  for (let folder = 0; folder < 1000; folder += 1) {
    mkdirSync(join(root, `d${folder}`), { recursive: true });
    for (let file = 0; file < 100; file += 1)
      writeFileSync(join(root, `d${folder}`, `f${file}`), '');
  }
  return root;
}

/** The native program, without npm's Node wrapper, which an agent would not pay for. */
async function codexSandbox(): Promise<string[]> {
  const { folder } = await npmTool('@openai/codex', CODEX_VERSION);
  const [codex] = globSync(join(folder, '..', 'codex-linux-*', 'vendor', '*', '*', 'codex'));
  return [codex, 'sandbox', '-c', 'sandbox_mode="workspace-write"', '--', 'bash', '-c', 'true'];
}

/** The app with its window open, showing the one session's transcript as it grows. */
async function startApp(deck: Deck): Promise<void> {
  const { DISPLAY, XAUTHORITY } = process.env;
  spawn(findElectron(), appArguments(), {
    env: { ...deck.env, DISPLAY, XAUTHORITY },
    stdio: 'ignore',
  });
  await waitFor(() =>
    deck.call('system.hello', {}).then(
      ({ has_window }) => has_window,
      () => false,
    ),
  );
}

export async function run(): Promise<Figure[]> {
  const [served, app] = [new Deck(), new Deck()];
  for (const { scratch } of [served, app]) {
    furnishHome(scratch);
    furnishWorkspace(scratch, scratch.workspace);
  }
  const large = makeLargeWorkspace(join(served.scratch.root, 'large'));
  furnishWorkspace(served.scratch, large);
  await served.serve();
  await startApp(app);
  const place = { cwd: served.workspace, env: served.env };
  const plain = await startBaseline(place);
  const library = await startBaseline(place, 'sandbox-runtime');
  const codex = await codexSandbox();
  try {
    const inLarge = await served.agent({ session: await served.session({ workspace: large }) });
    const [underServe, inApp] = [await served.agent(), await app.agent()];
    const [hurried, spareless] = [await served.agent(), await served.agent()];
    const ms = await interleave(
      {
        bare: () => plain.time(bareBubblewrap(served.workspace)),
        served: () => confinedTrue(underServe),
        app: () => confinedTrue(inApp),
        hurried: () => trueBackToBack(hurried),
        spareless: () => trueWithNoSpare(spareless),
        large: () => confinedTrue(inLarge),
        codex: () => plain.time(codex),
        library: () => library.time(['true']),
      },
      { rounds: ROUNDS, warmUp: 20 },
    );
    const slower = Math.max(ms.served, ms.app);
    return [
      { name: 'bare bwrap, spawned from Node', value: ms.bare, unit: 'ms' },
      { name: 'Watchdeck under serve', value: ms.served, unit: 'ms' },
      { name: 'Watchdeck in the app', value: ms.app, unit: 'ms' },
      { name: 'Watchdeck under serve, back to back', value: ms.hurried, unit: 'ms' },
      { name: 'Watchdeck under serve, with no spare sandbox', value: ms.spareless, unit: 'ms' },
      { name: 'Watchdeck under serve, 100,000 files', value: ms.large, unit: 'ms' },
      { name: `codex sandbox ${CODEX_VERSION}`, value: ms.codex, unit: 'ms' },
      { name: '@anthropic-ai/sandbox-runtime', value: ms.library, unit: 'ms' },
      { name: 'serve / bare bwrap', value: ms.served / ms.bare, unit: 'x', atMost: 1.2 },
      { name: 'app / bare bwrap', value: ms.app / ms.bare, unit: 'x', atMost: 1.2 },
      {
        name: 'the slower of the two / codex sandbox',
        value: slower / ms.codex,
        unit: 'x',
        atMost: 1,
      },
      {
        name: 'the slower of the two / sandbox-runtime',
        value: slower / ms.library,
        unit: 'x',
        atMost: 1,
      },
      { name: '100,000 files / none', value: ms.large / ms.served, unit: 'x', atMost: 1.2 },
    ];
  } finally {
    plain.stop();
    library.stop();
    await Promise.all([served.dispose(), app.dispose()]);
  }
}
