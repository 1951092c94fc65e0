import { messageOf, WatchdeckError } from '@shared/errors';
import { configPath } from '../../supervisor/base/config/config-path';
import { type Config, configSchema } from '../../supervisor/base/config/schema';
import { parseYaml, readYamlText } from '../../supervisor/base/config/yaml-file';
import type { Places } from '../../supervisor/base/runtime/places';

const ASKS_FOR_CONFINEMENT = /^confine_clients:\s*true\b/m;

function readText(path: string): string {
  try {
    return readYamlText(path);
  } catch {
    return '';
  }
}

/** A boundary is never drawn from the defaults in place of a file that cannot be used. */
export function readConfig(places: Places): Config {
  const path = configPath(places);
  try {
    return parseYaml(path, readYamlText(path), configSchema);
  } catch (error) {
    const message = `The client cannot be confined until the configuration is mended. ${messageOf(error)}`;
    throw new WatchdeckError('invalid_file', message);
  }
}

function isConfinedByDefault(places: Places): boolean {
  try {
    return readConfig(places).confine_clients;
  } catch {
    // A mistake elsewhere in the file must not start the client unconfined.
    return ASKS_FOR_CONFINEMENT.test(readText(configPath(places)));
  }
}

/** `option` is true for `--confine` and false for `--no-confine`. */
export function shouldConfine(
  option: boolean | undefined,
  places: Places,
  platform = process.platform,
): boolean {
  const confines = option ?? isConfinedByDefault(places);
  if (!confines || platform === 'linux') return confines;
  const message =
    'Watchdeck can confine a client only on Linux, so it was not started. With --no-confine it starts unconfined, and its commands keep their own boundary.';
  throw new WatchdeckError('cannot_confine', message);
}
