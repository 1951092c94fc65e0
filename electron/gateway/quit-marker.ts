import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Places } from '../supervisor/base/runtime/places';

function markerPath(places: Places): string {
  return join(places.state, 'quit');
}

/** An operator who quits means it, so agents must not start Watchdeck again behind their back. */
export function setOperatorQuit(places: Places, hasQuit: boolean): void {
  if (hasQuit) writeFileSync(markerPath(places), '');
  else rmSync(markerPath(places), { force: true });
}

export function hasOperatorQuit(places: Places): boolean {
  return existsSync(markerPath(places));
}
