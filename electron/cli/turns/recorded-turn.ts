import { ROOT_OWNER } from '@shared/session';
import type { TurnEnding } from '@shared/turn';
import { JsonLines } from './json-lines';
import { TokenCount } from './token-count';
import { type ToolInput, textOf } from './tool-input';
import type { TurnLink } from './turn-link';

const LOOK_MS = 500;

/** Reads one line of a client's record: notes its tokens, and says if it ends the turn. */
export type RecordReader = (line: ToolInput, tokens: TokenCount) => TurnEnding | undefined;

/** A conversation's turn, followed in the client's own record for what no hook tells. */
export class RecordedTurn {
  private readonly tokens = new TokenCount();
  private lines: JsonLines | undefined;
  private looking: NodeJS.Timeout | undefined;
  private promptedAt = 0;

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
      const ending = this.catchUp();
      if (ending !== undefined) void this.end(ending);
    }, LOOK_MS).unref();
  }

  end(ending: TurnEnding, message?: string): Promise<void> {
    clearInterval(this.looking);
    this.looking = undefined;
    this.catchUp();
    const tokens = this.tokens.take();
    return this.link.report(ROOT_OWNER, { kind: 'turn_end', ending, message, tokens });
  }

  private catchUp(): TurnEnding | undefined {
    let ending: TurnEnding | undefined;
    for (const line of this.lines?.read() ?? []) {
      const found = this.readLine(line, this.tokens);
      // The record is written late, so an ending in it may be that of the turn before.
      if (found && Date.parse(textOf(line.timestamp)) > this.promptedAt) ending = found;
    }
    return ending;
  }
}
