import { z } from 'zod';
import { method } from './method';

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

export const settingsApi = {
  'settings.shell': method(
    {},
    z.object({ config_path: z.string(), settings: z.array(shellSettingSchema) }),
  ),
};
