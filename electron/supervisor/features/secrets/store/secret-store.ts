import { type NamedSecret, SECRETS_TOPIC } from '@shared/api/secrets';
import { messageOf, WatchdeckError } from '@shared/errors';
import { Emitter } from '../../../base/runtime/emitter';
import type { Services } from '../../../base/services';
import { causeOf, type Outside, runOutside } from '../outside-program';
import { checkedScope, checkedValue, checkName, type Definition } from './definition';
import { Keyring } from './keyring';
import { readSecretsFile, type StoredSecret, writeSecretsFile } from './secrets-file';

function withoutValue({ value: _value, ...secret }: StoredSecret): NamedSecret {
  return secret;
}

/** The named secrets. Nothing of them is in the database. */
export class SecretStore {
  readonly changed = new Emitter();
  private readonly keyring: Keyring;
  private loaded: StoredSecret[] | undefined;

  constructor(
    private readonly services: Pick<Services, 'places' | 'clock' | 'bus'>,
    private readonly outside: Outside,
    /** Hears each value that passes through, so that it can be masked. */
    private readonly onValue: (value: string) => void,
  ) {
    this.keyring = new Keyring(services.places.state, outside);
  }

  list(): NamedSecret[] {
    return this.stored.map(withoutValue);
  }

  get(name: string): NamedSecret {
    return withoutValue(this.entryOf(name));
  }

  async add(definition: Definition): Promise<NamedSecret> {
    const { name } = definition;
    checkName(name);
    const scope = checkedScope(definition);
    const wasInKeyring = this.find(name)?.source === 'keyring';
    const holder = await this.keep(definition);
    const secret = { name, ...scope, ...holder, created_at: this.services.clock.now() };
    this.save([...this.stored.filter((other) => other.name !== name), secret]);
    if (wasInKeyring && secret.source !== 'keyring') await this.keyring.remove(name);
    return withoutValue(secret);
  }

  async remove(name: string): Promise<void> {
    const { source } = this.entryOf(name);
    this.save(this.stored.filter((other) => other.name !== name));
    if (source === 'keyring') await this.keyring.remove(name);
  }

  async valueOf(name: string, signal: AbortSignal): Promise<string> {
    const { source, command, value = '' } = this.entryOf(name);
    let found = value;
    if (source === 'keyring') found = await this.keyring.read(name);
    if (command !== undefined) found = await this.printedBy(command, name, signal);
    const checked = checkedValue(name, found);
    this.onValue(checked);
    return checked;
  }

  /** Tells `onValue` of those that can be read with no prompt: the file's at once, then the keyring's. */
  async announceValues(): Promise<void> {
    for (const { value } of this.stored) if (value !== undefined) this.onValue(value);
    for (const { name } of this.stored.filter(({ source }) => source === 'keyring')) {
      const value = await this.keyring.peek(name);
      if (value !== undefined) this.onValue(value);
    }
  }

  private get stored(): StoredSecret[] {
    this.loaded ??= readSecretsFile(this.services.places.state);
    return this.loaded;
  }

  private find(name: string): StoredSecret | undefined {
    return this.stored.find((secret) => secret.name === name);
  }

  private entryOf(name: string): StoredSecret {
    const secret = this.find(name);
    if (secret !== undefined) return secret;
    const names = this.stored.map((other) => other.name).join(', ') || 'none';
    const message = `There is no secret named ${JSON.stringify(name)}. The secrets are: ${names}. The operator adds one with "watchdeck secret add".`;
    throw new WatchdeckError('unknown_secret', message);
  }

  private async keep({
    name,
    value: given,
    command,
  }: Definition): Promise<Pick<StoredSecret, 'source' | 'command' | 'value'>> {
    if ((given === undefined) === (command === undefined)) {
      throw new WatchdeckError(
        'invalid_secret',
        'Give a value, or a command that prints it, and not both.',
      );
    }
    if (given === undefined) return { source: 'command', command };
    const value = checkedValue(name, given);
    this.onValue(value);
    try {
      if (await this.keyring.absence()) return { source: 'file', value };
      await this.keyring.store(name, value);
      return { source: 'keyring' };
    } catch (error) {
      throw new WatchdeckError('keyring_failed', messageOf(error));
    }
  }

  private async printedBy(command: string, name: string, signal: AbortSignal): Promise<string> {
    const label = `The command that gives the secret ${name}`;
    const result = await runOutside(label, ['/bin/sh', '-c', command], { ...this.outside, signal });
    if (result.code !== 0) throw new Error(`${label} failed (${causeOf(result)}).`);
    return result.stdout;
  }

  private save(secrets: StoredSecret[]): void {
    const sorted = secrets.toSorted((first, second) => first.name.localeCompare(second.name));
    writeSecretsFile(this.services.places.state, sorted);
    this.loaded = sorted;
    this.changed.emit();
    this.services.bus.publish({ type: 'changed', topic: SECRETS_TOPIC });
  }
}
