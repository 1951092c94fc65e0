import { type ChildProcess, spawn } from 'node:child_process';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import { Deck } from './deck';

/** A `Deck` whose supervisor can start with its clock set ahead, so that nobody waits out a minute. */
export class ShiftedDeck extends Deck {
  aheadMs = 0;

  override spawn(args: string[], cwd = this.workspace): ChildProcess {
    if (args[0] !== 'serve') return super.spawn(args, cwd);
    const shift = `const now = Date.now; Date.now = () => now() + ${this.aheadMs};`;
    const argv = ['--import', `data:text/javascript,${shift}`, builtFile('serve.cjs')];
    return spawn(process.execPath, argv, { cwd, env: { ...this.env, ELECTRON_RUN_AS_NODE: '1' } });
  }
}
