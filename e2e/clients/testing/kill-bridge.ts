import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Stage } from './stage';

/** The bridges of this test's own launch, whose id is in their arguments. */
function bridgesOf(launchId: string): number[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const argv = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
        return argv.includes(`\0mcp\0--launch\0${launchId}\0`) ? Number(pid) : [];
      } catch {
        return [];
      }
    });
}

/** Kills the one bridge of the stage's one launch. */
export function killBridge(stage: Stage): void {
  const [name] = readdirSync(join(stage.deck.places.state, 'launches'));
  const bridges = bridgesOf(name.split('-')[1]);
  if (bridges.length !== 1) throw new Error(`The launch has ${bridges.length} bridges.`);
  process.kill(bridges[0], 'SIGKILL');
}
