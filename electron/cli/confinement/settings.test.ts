import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { configPath } from '../../supervisor/base/config/config-path';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { createScratch } from '../../supervisor/testing/scratch';
import { readConfig, shouldConfine } from './settings';

function placesWith(config: string) {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const places = resolvePlaces(scratch.env);
  writeFileSync(configPath(places), config);
  return places;
}

test('another system says that it cannot confine a client', () => {
  const places = placesWith('confine_clients: true');
  expect(() => shouldConfine(undefined, places, 'darwin')).toThrow('only on Linux');
  expect(shouldConfine(false, places, 'darwin')).toBe(false);
});

test('a mistake in the configuration does not start a client unconfined', () => {
  const places = placesWith('confine_clients: true\nmode: nonsense');
  expect(shouldConfine(undefined, places, 'linux')).toBe(true);
  expect(() => readConfig(places)).toThrow('until the configuration is mended');
  expect(shouldConfine(undefined, placesWith('mode: nonsense'), 'linux')).toBe(false);
});
