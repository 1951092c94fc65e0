import { firstLine } from '@shared/display/first-line';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { ClientTerminal } from './client-terminal';
import type { TerminalUi } from './terminal-uis';
import { promptText } from './terminal-uis';

/** The prompt must look the same for this long. A UI also takes an Enter just after a paste for part of it. */
const STEADY_MS = 900;
/** A client that is loading can drop a paste. One that has not shown by then is made again. */
const LOST_PASTE_MS = 10_000;
const MAX_PASTES = 3;
const PASTE = { start: '\u001b[200~', end: '\u001b[201~' };
const COMPARED_CHARS = 12;

export interface TypistParts {
  clock: Clock;
  terminal: ClientTerminal;
  ui: TerminalUi;
  /** False while the agent is in a turn, or waits on a prompt of its own. */
  isBetweenTurns(): boolean;
  /** The oldest reply that waits. */
  nextReply(): string | undefined;
  onSent(): void;
}

interface Paste {
  reply: string;
  at: number;
  tries: number;
  wasShown: boolean;
}

/** Control characters could end the paste, and then press keys. */
function withoutControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
}

/** A client shows a short paste as it is, and a long one as a label. */
function showsPaste(shown: string, text: string): boolean {
  const start = firstLine(withoutControls(text)).replace(/\s/g, '').slice(0, COMPARED_CHARS);
  return /^\[Pasted/.test(shown) || (shown !== '' && shown.replace(/\s/g, '').startsWith(start));
}

/** Types replies into a client. It pastes only at an empty prompt, and presses Enter only on its own paste. */
export class ReplyTypist {
  private timer: Timer | undefined;
  private paste: Paste | undefined;

  constructor(private readonly parts: TypistParts) {
    parts.terminal.changed.on(() => {
      const { paste } = this;
      if (paste) paste.wasShown ||= showsPaste(this.readPrompt() ?? '', paste.reply);
      this.check();
    });
  }

  /** Call it when a reply is added, and when the agent's state changes. */
  check(): void {
    const { clock, terminal, nextReply } = this.parts;
    if (nextReply() === undefined) this.paste = undefined;
    if (this.timer !== undefined || !terminal.isRunning || nextReply() === undefined) return;
    const before = this.readPrompt();
    this.timer = clock.after(STEADY_MS, () => {
      this.timer = undefined;
      const shown = this.readPrompt();
      if (shown !== before) this.check();
      else if (shown !== undefined) this.act(shown);
    });
  }

  dispose(): void {
    this.timer?.cancel();
  }

  private readPrompt(): string | undefined {
    const { terminal, ui, isBetweenTurns } = this.parts;
    const isReady = terminal.isRunning && terminal.screen.takesPastes && isBetweenTurns();
    return isReady ? promptText(ui, terminal.screen.promptView()) : undefined;
  }

  private act(shown: string): void {
    const { clock, terminal, nextReply, onSent } = this.parts;
    const reply = nextReply();
    if (reply === undefined) return;
    const { paste } = this;
    if (paste?.reply !== reply) {
      if (shown === '') this.pasteIn(reply, 1);
    } else if (showsPaste(shown, reply)) {
      this.paste = undefined;
      terminal.type('\r');
      onSent();
    } else if (shown === '' && paste.wasShown) {
      // The operator has sent or cleared the paste themselves, and it must not come twice.
      this.paste = undefined;
      onSent();
    } else if (shown === '' && paste.tries < MAX_PASTES) {
      if (clock.monotonic() - paste.at < LOST_PASTE_MS) this.check();
      else this.pasteIn(reply, paste.tries + 1);
    }
  }

  private pasteIn(reply: string, tries: number): void {
    const { clock, terminal } = this.parts;
    this.paste = { reply, at: clock.monotonic(), tries, wasShown: false };
    terminal.type(PASTE.start + withoutControls(reply) + PASTE.end);
    this.check();
  }
}
