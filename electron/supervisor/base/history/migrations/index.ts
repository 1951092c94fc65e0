import { initialSchema } from './001-initial';

/** In order. A database's `user_version` counts those that it has had. A released one never changes. */
export const migrations: readonly string[] = [initialSchema];
