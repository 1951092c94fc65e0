import { z } from 'zod';
import { secretScopeSchema } from '../secret-grant';
import { method, nothing } from './method';

export const SECRETS_TOPIC = 'secrets';
export const MAX_SECRET_CHARS = 8000;
export const MIN_SECRET_CHARS = 4;

/** All that is ever told of a named secret. No method gives its value. */
export const namedSecretSchema = secretScopeSchema.extend({
  name: z.string(),
  source: z.enum(['keyring', 'file', 'command']),
  /** Prints the value, at each use. */
  command: z.string().optional(),
  created_at: z.number(),
});
export type NamedSecret = z.infer<typeof namedSecretSchema>;

export const SECRET_SOURCES: Record<NamedSecret['source'], string> = {
  keyring: "the system's keyring",
  file: 'a private file',
  command: 'a command',
};

const list = z.array(z.string().max(1000)).max(64);

export const secretsApi = {
  'secrets.list': method({}, z.array(namedSecretSchema)),
  /** Takes a value or a command. It replaces a secret of the same name. */
  'secrets.add': method(
    {
      name: z.string().max(200),
      hosts: list,
      methods: list.optional(),
      paths: list.optional(),
      value: z.string().optional(),
      command: z.string().min(1).max(MAX_SECRET_CHARS).optional(),
    },
    namedSecretSchema,
  ),
  'secrets.remove': method({ name: z.string().max(200) }, nothing),
};
