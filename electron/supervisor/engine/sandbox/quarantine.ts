import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Hint } from '@shared/execution';
import { z } from 'zod';
import { randomId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';
import { checkTripwires, type Tripwire, tripwireSchema } from './tripwires';

const watchSchema = z.object({ session_id: z.string(), tripwires: z.array(tripwireSchema) });
type Watch = z.infer<typeof watchSchema>;

function readWatch(file: string): Watch | undefined {
  try {
    return watchSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    // Cut short by a crash, which was before its command started.
    return undefined;
  }
}

/**
 * Checks each command's tripwires when it ends, and alerts the operator. They are on disk
 * meanwhile, so that the next supervisor checks those of a command whose end this one never saw.
 */
export class Quarantine {
  private readonly folder: string;

  constructor(private readonly services: Pick<Services, 'places' | 'alerts'>) {
    this.folder = join(services.places.state, 'tripwires');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const file of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      const watch = readWatch(file);
      if (watch) this.check(watch, 'one that was running when Watchdeck last ended');
      rmSync(file, { force: true });
    }
  }

  /** Gives back the check to run after the command. */
  watch(sessionId: string, tripwires: Tripwire[]): (executionId: string) => Hint[] {
    if (tripwires.length === 0) return () => [];
    const watch = { session_id: sessionId, tripwires };
    const file = join(this.folder, randomId(12));
    writeFileSync(file, JSON.stringify(watch));
    return (executionId) => {
      const hints = this.check(watch, executionId);
      rmSync(file, { force: true });
      return hints;
    };
  }

  private check({ session_id, tripwires }: Watch, command: string): Hint[] {
    const findings = checkTripwires(tripwires).join(' ');
    if (!findings) return [];
    this.services.alerts.raise({
      id: `protected-name:${randomId(12)}`,
      severity: 'warning',
      session_id,
      text: `${findings} The command was ${command}. Watchdeck cannot tell who wrote it: if you or your agent client did, read it and move it back.`,
    });
    return [{ kind: 'protected_path', text: `${findings} The operator has been told.` }];
  }
}
