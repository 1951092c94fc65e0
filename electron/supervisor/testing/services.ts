import { mkdirSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { configSchema } from '../base/config/schema';
import { Database } from '../base/history/database';
import { Masker } from '../base/masking/masker';
import { Alerts } from '../base/runtime/alerts';
import { systemClock } from '../base/runtime/clock';
import { Emitter } from '../base/runtime/emitter';
import { EventBus } from '../base/runtime/event-bus';
import { resolvePlaces } from '../base/runtime/places';
import type { Services } from '../base/services';
import { createScratch, type Scratch } from './scratch';

/** The base services in a scratch world, for testing one part without a whole supervisor. */
export function testServices(
  config: object = {},
  scratch = createScratch(),
): Services & { scratch: Scratch } {
  const places = resolvePlaces(scratch.env);
  for (const folder of [places.state, places.cache, places.runtime]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  const database = Database.open(':memory:');
  onTestFinished(() => {
    database.close();
    scratch.remove();
  });
  return {
    scratch,
    places,
    database,
    clock: systemClock,
    config: { current: configSchema.parse(config), trusted: true, changed: new Emitter() },
    bus: new EventBus(),
    masker: new Masker(),
    alerts: new Alerts(),
  };
}
