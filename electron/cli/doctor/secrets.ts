import { systemClock } from '../../supervisor/base/runtime/clock';
import type { Places } from '../../supervisor/base/runtime/places';
import type { Environment } from '../../supervisor/engine/sessions/environment';
import { Keyring } from '../../supervisor/features/secrets/store/keyring';
import { readSecretsFile, secretsPath } from '../../supervisor/features/secrets/store/secrets-file';
import type { Check } from './check';

const FIX =
  'Use a keyring (on Linux, install libsecret-tools) or --from-command, and add them again.';

/** Says where the values of named secrets are kept. */
export async function secretsCheck({ state }: Places): Promise<Check> {
  const outside = { env: process.env as Environment, clock: systemClock };
  const absence = await new Keyring(state, outside).absence();
  const inFile = readSecretsFile(state).filter(({ source }) => source === 'file');
  const file = `a private file, ${secretsPath(state)}`;
  const place = absence
    ? `no keyring, as ${absence}: values go into ${file}`
    : "values go into the system's keyring";
  if (inFile.length === 0) return { name: 'secrets', status: 'ok', detail: place };
  const names = inFile.map(({ name }) => name).join(', ');
  const detail = `${place}. Kept unencrypted in ${absence ? 'it' : file}: ${names}`;
  return { name: 'secrets', status: 'warning', detail, fix: FIX };
}
