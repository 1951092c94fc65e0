import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '@shared/errors';
import { parseDocument } from 'yaml';
import type { z } from 'zod';
import type { Alerts } from '../runtime/alerts';
import { Emitter } from '../runtime/emitter';
import { parseYaml, readYamlText } from './yaml-file';

/** Polling follows a file through editors' renames and dotfile managers' links, as events do not. */
const POLL_INTERVAL_MS = 500;

/** A YAML file that reloads on change. While it is invalid, its last good value stays in force. */
export class WatchedFile<Schema extends z.ZodType> {
  readonly changed = new Emitter();
  current: z.output<Schema>;
  /** False until the file has been valid once. */
  trusted = false;
  problem: string | undefined;
  /** That of the last good version. */
  text: string | undefined;
  private readonly secondLook: NodeJS.Timeout;

  constructor(
    readonly path: string,
    private readonly schema: Schema,
    private readonly alerts: Alerts,
  ) {
    this.current = schema.parse({});
    watchFile(path, { interval: POLL_INTERVAL_MS, persistent: false }, this.reload);
    this.reload();
    // The watcher takes its first look in the background, and misses a save just before that.
    this.secondLook = setTimeout(this.reload, POLL_INTERVAL_MS).unref();
  }

  readonly reload = (): void => {
    try {
      const text = readYamlText(this.path);
      // A file that is deleted is meant to be gone. One whose whole folder went is not.
      if (this.text && !existsSync(dirname(this.path))) {
        throw new Error(`${this.path} cannot be read: its folder is missing`);
      }
      if (text === this.text && this.problem === undefined) return;
      this.current = parseYaml(this.path, text, this.schema);
      this.text = text;
    } catch (error) {
      this.problem = messageOf(error);
      const effect = this.trusted
        ? 'The last good version stays in force.'
        : 'None of it is in force until it is mended.';
      this.alerts.raise({ id: this.path, severity: 'error', text: `${this.problem}. ${effect}` });
      return;
    }
    this.trusted = true;
    this.problem = undefined;
    this.alerts.clear(this.path);
    this.changed.emit();
  };

  sets(key: string[]): boolean {
    return (parseDocument(this.text ?? '').getIn(key) ?? null) !== null;
  }

  dispose(): void {
    clearTimeout(this.secondLook);
    unwatchFile(this.path, this.reload);
  }
}
