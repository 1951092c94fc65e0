import { z } from 'zod';
import { WatchdeckError } from '../errors';
import type { PermissionRequest } from '../execution';
import { labelField, pathField } from './fields';

const MAX_GRANTS = 64;
const paths = z.array(pathField).max(MAX_GRANTS).optional();

/** The fields with which a call asks for more reach. */
export const permissionFields = {
  sandbox_permissions: z
    .enum(['use_default', 'with_additional_permissions', 'require_escalated'])
    .optional()
    .describe('require_escalated runs with no sandbox. Use it only where no grant can work.'),
  additional_permissions: z
    .strictObject({
      network: z
        .union([z.boolean(), z.array(z.string().max(300)).max(MAX_GRANTS)])
        .optional()
        .describe('true, or a list of "host", "*.host" or "host:port".'),
      file_system: z
        .strictObject({ read: paths, write: paths })
        .optional()
        .describe('Absolute paths. End a new folder with /.'),
      secrets: z
        .array(z.string().max(200))
        .max(MAX_GRANTS)
        .optional()
        .describe('Named secrets. $NAME works in HTTP headers to its hosts.'),
    })
    .optional()
    .describe('Needs sandbox_permissions: with_additional_permissions.'),
  justification: labelField
    .optional()
    .describe('Why the extra reach is needed. The operator reads it.'),
};

export type PermissionFields = z.output<z.ZodObject<typeof permissionFields>>;

function invalid(message: string): WatchdeckError {
  return new WatchdeckError('invalid_input', message);
}

/** What the fields ask for, or undefined where they ask for nothing. */
export function permissionRequestOf(fields: PermissionFields): PermissionRequest | undefined {
  const { sandbox_permissions: level = 'use_default', additional_permissions: extra } = fields;
  const justification = fields.justification?.trim();
  const network = extra?.network ?? false;
  const { read = [], write = [] } = extra?.file_system ?? {};
  const secrets = extra?.secrets?.length ? extra.secrets : undefined;
  const namesGrants = network !== false || read.length + write.length > 0 || secrets !== undefined;

  if (level === 'use_default') {
    if (!namesGrants) return undefined;
    throw invalid(
      'additional_permissions needs sandbox_permissions: "with_additional_permissions" and a justification. Add both.',
    );
  }
  if (!justification) {
    throw invalid(`${level} needs a justification. Say in a sentence why the reach is needed.`);
  }
  const bypass = level === 'require_escalated';
  if (bypass && namesGrants) {
    throw invalid(
      'require_escalated cannot be mixed with additional_permissions. Ask for the grants with "with_additional_permissions", or for the bypass alone.',
    );
  }
  if (!bypass && !namesGrants) {
    throw invalid(
      'with_additional_permissions names nothing. Put network, file_system paths or secrets in additional_permissions, or leave out sandbox_permissions.',
    );
  }
  return { bypass, network, read, write, ...(secrets && { secrets }), justification };
}
