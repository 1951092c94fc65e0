import { readFileSync, watch } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';

const statusSchema = z.object({
  sessionId: z.string(),
  /** `busy`, `idle`, or `waiting` while it shows a dialog. */
  status: z.string(),
  /** When the latest prompt or `!` command was entered. It is written once the model gets it. */
  promptedAt: z.number().default(0),
});
export type ClaudeStatus = z.output<typeof statusSchema>;

/** The file in which the Claude Code that started this bridge says what it is doing. */
export class ClaudeStatusFile {
  private readonly folder = join(
    process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'),
    'sessions',
  );
  private readonly name = `${process.ppid}.json`;

  /** Undefined where it is missing or half written. The file is undocumented, and hooks do without. */
  read(): ClaudeStatus | undefined {
    try {
      return statusSchema.parse(JSON.parse(readFileSync(join(this.folder, this.name), 'utf8')));
    } catch {
      return undefined;
    }
  }

  /** Lasts as long as the bridge. */
  onChange(listener: () => void): void {
    try {
      const watcher = watch(this.folder, { persistent: false }, (_event, name) => {
        if (name === this.name) listener();
      });
      watcher.on('error', () => {});
    } catch {
      // This Claude Code keeps no such folder.
    }
  }
}
