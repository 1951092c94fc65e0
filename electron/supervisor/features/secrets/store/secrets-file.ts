import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namedSecretSchema } from '@shared/api/secrets';
import { WatchdeckError } from '@shared/errors';
import { z } from 'zod';

/** `value` is there only where there was no keyring. */
const storedSecretSchema = namedSecretSchema.extend({ value: z.string().optional() });
export type StoredSecret = z.infer<typeof storedSecretSchema>;

/** In the state folder, which no grant opens. */
export function secretsPath(stateFolder: string): string {
  return join(stateFolder, 'secrets.json');
}

export function readSecretsFile(stateFolder: string): StoredSecret[] {
  const path = secretsPath(stateFolder);
  if (!existsSync(path)) return [];
  try {
    return z.array(storedSecretSchema).parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    // The parser's own message would quote the file.
    const message = `${path} cannot be read as a list of secrets. It was left as it is. Mend it, or move it away and add them again.`;
    throw new WatchdeckError('damaged_secrets', message);
  }
}

export function writeSecretsFile(stateFolder: string, secrets: readonly StoredSecret[]): void {
  const path = secretsPath(stateFolder);
  const draft = `${path}.draft`;
  writeFileSync(draft, JSON.stringify(secrets, undefined, 2), { mode: 0o600, flush: true });
  renameSync(draft, path);
}
