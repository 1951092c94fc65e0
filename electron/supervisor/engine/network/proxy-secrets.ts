import { createHmac, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import type { Places } from '../../base/runtime/places';
import { storedKey } from '../../base/runtime/stored-key';
import type { Credentials } from './proxy-environment';

const SECRET_CHARS = 32;

/** One secret an execution. All come from one stored key, so a job's outlives the supervisor. */
export class ProxySecrets {
  private key: Buffer | undefined;

  constructor(private readonly places: Places) {}

  credentialsOf(executionId: string): Credentials {
    this.key ??= storedKey(join(this.places.state, 'proxy-key'));
    const digest = createHmac('sha256', this.key).update(executionId).digest('hex');
    return { username: executionId, password: digest.slice(0, SECRET_CHARS) };
  }

  areGenuine({ username, password }: Credentials): boolean {
    const expected = Buffer.from(this.credentialsOf(username).password);
    const given = Buffer.from(password);
    return given.length === expected.length && timingSafeEqual(given, expected);
  }
}
