import { z } from 'zod';
import { id, method, nothing } from './method';

export const SETTINGS_TOPIC = 'settings';

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export const shellSettingSchema = z.object({
  key: z.string(),
  current: value,
  default: value,
  configurable: z.boolean(),
  comment: z.string(),
  /** Where the current value came from. Only the operator is told. */
  source: z.string(),
});
export type ShellSetting = z.infer<typeof shellSettingSchema>;

const settingSchema = shellSettingSchema.omit({ configurable: true, comment: true }).extend({
  /** Whether `settings.set` takes it. A list or a table is edited in the file. */
  editable: z.boolean().optional(),
  choices: z.array(z.string()).optional(),
  /** Sessions that are open keep the value that they began with. */
  new_sessions_only: z.boolean().optional(),
});
export type Setting = z.infer<typeof settingSchema>;

export const settingsApi = {
  'settings.general': method(
    {},
    z.object({
      config_path: z.string(),
      settings: z.array(settingSchema),
      /** Why the file cannot be used as it is now. */
      problem: z.string().optional(),
    }),
  ),
  /** Writes one key of `config.yml`, and keeps the rest of the file. Null goes back to the default. */
  'settings.set': method(
    { key: id, value: z.string().trim().min(1).max(4096).nullable() },
    nothing,
  ),
  'settings.shell': method(
    {},
    z.object({ config_path: z.string(), settings: z.array(shellSettingSchema) }),
  ),
};
