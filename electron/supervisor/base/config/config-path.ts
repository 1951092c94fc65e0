import { join } from 'node:path';
import type { Places } from '../runtime/places';

export function configPath(places: Places): string {
  return join(places.config, 'config.yml');
}

export function tasksPath(places: Places): string {
  return join(places.config, 'tasks.yml');
}
