import { initialSchema } from './001-initial';
import { secondFormat } from './002';

/** In order. A database's `user_version` counts those that it has had. A released one never changes. */
export const migrations: readonly string[] = [initialSchema, secondFormat];
