import type { ConfigSource } from '../config/schema';
import type { Database } from '../history/database';
import type { Alerts } from './alerts';
import type { Clock } from './clock';
import type { EventBus } from './event-bus';
import type { Places } from './places';

/** What every part of the supervisor stands on. Each part picks the ones that it needs. */
export interface Services {
  places: Places;
  clock: Clock;
  config: ConfigSource;
  database: Database;
  bus: EventBus;
  alerts: Alerts;
}
