import { modeSchema, tierSchema } from '@shared/boundary';
import { DEFAULT_MAX_RUNNING, DEFAULT_OUTPUT_LIMIT_BYTES } from '@shared/limits';
import { z } from 'zod';
import type { Emitter } from '../runtime/emitter';
import { byteCount, count, keyword } from './fields';
import { agentSettings } from './sections/agents';
import { checkpointSettings } from './sections/checkpoints';
import { evalSettings } from './sections/eval';
import { permissionSettings } from './sections/permissions';
import { rehearsalSettings } from './sections/rehearsal';
import { sandboxSettings } from './sections/sandbox';
import { shellSettings } from './sections/shell';
import { storageSettings } from './sections/storage';

const DEFAULT_SECRET_NAMES = [
  '*_API_KEY',
  '*_APIKEY',
  '*_TOKEN',
  '*_SECRET',
  '*_SECRET_*',
  '*_ACCESS_KEY*',
  '*_PRIVATE_KEY',
  '*_CREDENTIALS',
  '*PASSWORD*',
  '*_PASSWD',
  '*_AUTHTOKEN',
  'API_KEY',
  'TOKEN',
];

/** `config.yml`. `sections/` has the keys of each part of the supervisor. */
export const configSchema = z.strictObject({
  mode: keyword(modeSchema).default('edits'),
  tier: keyword(tierSchema).default('workspace-write'),
  max_running: count.default(DEFAULT_MAX_RUNNING),
  output_limit_bytes: byteCount.default(DEFAULT_OUTPUT_LIMIT_BYTES),
  secret_names: z.array(z.string()).default(DEFAULT_SECRET_NAMES),
  ...agentSettings,
  ...permissionSettings,
  ...sandboxSettings,
  ...rehearsalSettings,
  ...shellSettings,
  ...evalSettings,
  ...storageSettings,
  ...checkpointSettings,
});
export type Config = z.output<typeof configSchema>;

export interface ConfigSource {
  /** The last good configuration, or the defaults. */
  readonly current: Config;
  /** False while the file has been invalid since start-up. Nothing then runs without a card. */
  readonly trusted: boolean;
  /** Why the file cannot be used as it is now. */
  readonly problem?: string;
  readonly changed: Emitter;
  /** Whether the file gives a value to this key, such as `['limits', 'processes']`. */
  sets(key: string[]): boolean;
}
