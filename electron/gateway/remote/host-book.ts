import {
  mkdirSync,
  readFileSync,
  renameSync,
  unwatchFile,
  watchFile,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { WatchdeckError } from '@shared/errors';
import { validate } from '@shared/validation';
import { z } from 'zod';
import { refuseBrokenLink } from '../../supervisor/base/config/broken-link';
import type { Places } from '../../supervisor/base/runtime/places';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';

const POLL_MS = 500;

/** ssh would take this for a name, and fail to look it up. */
const HOST_AND_PORT = /^[^:/]+:\d+$/;

const commandLine = z
  .string()
  .min(1)
  .max(4000)
  .regex(/^[^\p{Cc}]+$/u, 'it must be one line');

const remoteHostSchema = z
  .strictObject({
    name: z
      .string()
      .regex(/^[A-Za-z0-9][\w.-]{0,62}$/, 'use up to 63 letters, digits, dots and dashes')
      .refine((name) => name !== LOCAL_HOST, `${LOCAL_HOST} is the name of this machine`),
    /** A leading dash would be an option to ssh, and ssh may hand the rest to a shell. */
    destination: z
      .string()
      .regex(/^\w[\w.@:/%+[\]-]{0,254}$/, 'use HOST, USER@HOST or ssh://USER@HOST:PORT')
      .refine((text) => !HOST_AND_PORT.test(text), {
        error: ({ input }) => `ssh takes a port only as ssh://${input}`,
      })
      .optional(),
    /** What stands in for ssh, such as `docker exec -i box`. */
    command: commandLine.optional(),
    /** How to run Watchdeck there, where `watchdeck` is not on the PATH. */
    program: commandLine.optional(),
  })
  .refine(
    (host) => (host.destination === undefined) !== (host.command === undefined),
    'Give either an SSH destination or a command',
  );
export type RemoteHost = z.infer<typeof remoteHostSchema>;

const bookSchema = z
  .array(remoteHostSchema)
  .refine(
    (hosts) => new Set(hosts.map((host) => host.name)).size === hosts.length,
    'two hosts have the same name',
  );

/** The remote hosts, kept in the configuration folder, which no confined command can write. */
export class HostBook {
  readonly path: string;

  constructor(places: Pick<Places, 'config'>) {
    this.path = join(places.config, 'hosts.json');
  }

  list(): RemoteHost[] {
    try {
      return validate(bookSchema, JSON.parse(readFileSync(this.path, 'utf8')), this.path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
        refuseBrokenLink(this.path);
        return [];
      }
      if (!(error instanceof SyntaxError)) throw error;
      throw new WatchdeckError(
        'invalid_input',
        `${this.path} is not valid JSON: ${error.message}. Correct it or delete it.`,
      );
    }
  }

  get(name: string): RemoteHost {
    const host = this.list().find((candidate) => candidate.name === name);
    if (host !== undefined) return host;
    throw new WatchdeckError(
      'unknown_host',
      `No host is named ${name}. "watchdeck host list" shows the names.`,
    );
  }

  add(input: RemoteHost): RemoteHost {
    const host = validate(remoteHostSchema, input, 'the host');
    const hosts = this.list();
    if (hosts.some(({ name }) => name === host.name)) {
      throw new WatchdeckError(
        'host_exists',
        `A host is already named ${host.name}. Remove it first, or choose another name.`,
      );
    }
    this.write([...hosts, host]);
    return host;
  }

  remove(name: string): RemoteHost {
    const removed = this.get(name);
    this.write(this.list().filter((host) => host.name !== name));
    return removed;
  }

  /** Polls, which also sees a file that is made later or replaced by a rename. */
  watch(listener: () => void): () => void {
    watchFile(this.path, { interval: POLL_MS, persistent: false }, listener);
    return () => unwatchFile(this.path, listener);
  }

  private write(hosts: RemoteHost[]): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    // A dotfile manager's link stays, and its target is replaced.
    const target = realPathOf(this.path);
    const draft = `${target}.${process.pid}`;
    writeFileSync(draft, `${JSON.stringify(hosts, null, 2)}\n`, { mode: 0o600 });
    renameSync(draft, target);
  }
}
