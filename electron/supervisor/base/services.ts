import type { ConfigSource } from './config/schema';
import type { Database } from './history/database';
import type { Masker } from './masking/masker';
import type { Alerts } from './runtime/alerts';
import type { Clock } from './runtime/clock';
import type { EventBus } from './runtime/event-bus';
import type { Places } from './runtime/places';

/** What every part of the supervisor stands on. Each part picks the ones that it needs. */
export interface Services {
  places: Places;
  clock: Clock;
  config: ConfigSource;
  database: Database;
  masker: Masker;
  bus: EventBus;
  alerts: Alerts;
}
