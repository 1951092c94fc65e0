import { z } from 'zod';
import { method } from './method';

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

const settingSchema = shellSettingSchema.omit({ configurable: true, comment: true });
export type Setting = z.infer<typeof settingSchema>;

export const settingsApi = {
  'settings.general': method(
    {},
    z.object({ config_path: z.string(), settings: z.array(settingSchema) }),
  ),
  'settings.shell': method(
    {},
    z.object({ config_path: z.string(), settings: z.array(shellSettingSchema) }),
  ),
};
