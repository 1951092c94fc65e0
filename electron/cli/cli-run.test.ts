import { statSync } from 'node:fs';
import { KIB } from '@shared/limits';
import { expect, test } from 'vitest';
import { builtFile } from '../supervisor/base/runtime/installation';

// One import of a schema or of the log is enough to bring in a library larger than this.
test('the bundle that every `watchdeck run` reads stays small', () => {
  expect(statSync(builtFile('cli-run.cjs')).size).toBeLessThan(128 * KIB);
});
