import { ROOT_OWNER } from '@shared/session';
import type { TurnEnding } from '@shared/turn';
import { JsonLines } from './json-lines';
import { TokenCount } from './token-count';
import { type ToolInput, textOf } from './tool-input';
import type { TurnLink } from './turn-link';

export const LOOK_MS = 500;

/** The end of a turn that did not finish. */
export interface EarlyEnd {
  ending: Extract<TurnEnding, 'interrupted' | 'failed'>;
  message?: string;
}

/** Reads one line of a client's record: notes its tokens, and says if it ends the turn. */
export type RecordReader = (line: ToolInput, tokens: TokenCount) => EarlyEnd | undefined;

/** A conversation's turn, followed in the client's own record for what no hook tells. */
export class RecordedTurn {
  /** When the latest prompt was heard of. */
  promptedAt = 0;
  private readonly tokens = new TokenCount();
  private lines: JsonLines | undefined;
  private looking: NodeJS.Timeout | undefined;

  constructor(
    private readonly link: TurnLink,
    private readonly readLine: RecordReader,
  ) {}

  get isOpen(): boolean {
    return this.looking !== undefined;
  }

  begin(recordPath: string): void {
    if (this.lines?.path !== recordPath) this.lines = new JsonLines(recordPath, 'end');
    this.promptedAt = Date.now();
    this.looking ??= setInterval(() => {
      const end = this.catchUp();
      if (end !== undefined) void this.end(end.ending, end.message);
    }, LOOK_MS).unref();
  }

  end(ending: TurnEnding, message?: string): Promise<void> {
    clearInterval(this.looking);
    this.looking = undefined;
    this.catchUp();
    const tokens = this.tokens.take();
    return this.link.report(ROOT_OWNER, { kind: 'turn_end', ending, message, tokens });
  }

  /** Reads the lines that have come since the last look. */
  catchUp(): EarlyEnd | undefined {
    let end: EarlyEnd | undefined;
    for (const line of this.lines?.read() ?? []) {
      const found = this.readLine(line, this.tokens);
      // The record is written late, so an ending in it may be that of the turn before.
      if (found && Date.parse(textOf(line.timestamp)) > this.promptedAt) end = found;
    }
    return end;
  }
}
