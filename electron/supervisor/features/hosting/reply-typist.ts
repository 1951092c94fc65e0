import { firstLine } from '@shared/display/first-line';
import type { Clock, Timer } from '../../base/runtime/clock';
import type { ClientTerminal } from './client-terminal';
import type { TerminalUi } from './terminal-uis';
import { promptText } from './terminal-uis';

/** The prompt must look the same for this long. A UI also takes an Enter just after a paste for part of it. */
const STEADY_MS = 900;
/** A client that is loading can drop a paste, and a busy one or its menu of completions an Enter. */
const RETRY_MS = { paste: 10_000, enter: 3000 };
const MAX_TRIES = 3;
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

/** A reply on its way into the client. */
interface Attempt {
  reply: string;
  step: keyof typeof RETRY_MS;
  /** Of this step. */
  tries: number;
  triedAt: number;
  wasShown: boolean;
}

/** Control characters could end the paste, and then press keys. */
function withoutControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
}

/** After a mention Enter would pick a completion, and after a backslash it would start a line. */
function pasteOf(reply: string): string {
  const text = withoutControls(reply);
  const isOpenEnded = /(^|\s)[@$]\S*$|\\$/.test(text);
  return PASTE.start + text + (isOpenEnded ? ' ' : '') + PASTE.end;
}

/** A client shows a short paste as it is, and a long one as a label. */
function showsPaste(shown: string | undefined, text: string): boolean {
  if (!shown) return false;
  const start = firstLine(withoutControls(text)).replace(/\s/g, '').slice(0, COMPARED_CHARS);
  return /^\[Pasted/.test(shown) || shown.replace(/\s/g, '').startsWith(start);
}

/** Types replies into a client. It pastes only at an empty prompt, and presses Enter only on its own paste. */
export class ReplyTypist {
  private timer: Timer | undefined;
  private attempt: Attempt | undefined;

  constructor(private readonly parts: TypistParts) {
    parts.terminal.changed.on(() => {
      const { attempt } = this;
      if (attempt) attempt.wasShown ||= showsPaste(this.readPrompt(), attempt.reply);
      this.check();
    });
  }

  /** Call it when a reply is added, and when the agent's state changes. */
  check(): void {
    const { clock, terminal, nextReply, isBetweenTurns } = this.parts;
    if (this.attempt?.reply !== nextReply()) this.attempt = undefined;
    if (this.attempt?.step === 'enter' && !isBetweenTurns()) this.finish();
    if (this.timer !== undefined || !terminal.isRunning || nextReply() === undefined) return;
    const before = this.readPrompt();
    this.timer = clock.after(STEADY_MS, () => {
      this.timer = undefined;
      const shown = this.readPrompt();
      if (shown === before) this.act(shown);
      else this.check();
    });
  }

  dispose(): void {
    this.timer?.cancel();
    // The reply may be what ended the client, as `/exit` does.
    if (this.attempt?.step === 'enter') this.finish();
  }

  private readPrompt(): string | undefined {
    const { terminal, ui, isBetweenTurns } = this.parts;
    const isReady = terminal.isRunning && terminal.screen.takesPastes && isBetweenTurns();
    return isReady ? promptText(ui, terminal.screen.promptView()) : undefined;
  }

  private act(shown: string | undefined): void {
    const { attempt } = this;
    const reply = this.parts.nextReply();
    if (reply === undefined) return;
    if (attempt !== undefined && showsPaste(shown, reply)) this.take('enter', reply);
    // An empty prompt means that the operator has sent or cleared the paste themselves.
    else if (attempt?.step === 'enter' || (attempt?.wasShown && shown === '')) this.finish();
    else if (shown === '') this.take('paste', reply);
  }

  /** Takes the step, or takes it again once the client has had time enough for the last try. */
  private take(step: Attempt['step'], reply: string): void {
    const { clock, terminal } = this.parts;
    const last = this.attempt?.step === step ? this.attempt : undefined;
    if (last?.tries === MAX_TRIES) return;
    const now = clock.monotonic();
    if (last === undefined || now - last.triedAt >= RETRY_MS[step]) {
      this.attempt = { reply, step, tries: (last?.tries ?? 0) + 1, triedAt: now, wasShown: false };
      terminal.type(step === 'enter' ? '\r' : pasteOf(reply));
    }
    this.check();
  }

  private finish(): void {
    this.attempt = undefined;
    this.parts.onSent();
  }
}
