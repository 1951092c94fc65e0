import { appendFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT_OWNER, type Tokens } from '@shared/session';
import { JsonLines } from './json-lines';
import { type EarlyEnd, LOOK_MS } from './recorded-turn';
import { TokenCount } from './token-count';
import { asInput, type ToolInput, textOf } from './tool-input';
import type { TurnLink } from './turn-link';

const CANCELLATIONS = ['Request cancelled.', 'User cancelled the request.'];
const API_ERROR = '[API Error: ';

/** Where the hooks of one launch list its turns. A confined client can write there too. */
function turnListOf(launchFolder: string): string {
  return join(launchFolder, '.gemini', 'tmp', `watchdeck-${basename(launchFolder)}.jsonl`);
}

function earlyEndIn({ type, content }: ToolInput): EarlyEnd | undefined {
  const text = textOf(content);
  if (type === 'info' && CANCELLATIONS.includes(text)) return { ending: 'interrupted' };
  const isFailure = type === 'error' && text.startsWith(API_ERROR);
  return isFailure ? { ending: 'failed', message: text } : undefined;
}

/** What Gemini CLI's own record says of all that came after the last prompt. */
export function lastTurnIn(recordPath: string): Partial<EarlyEnd> & { tokens?: Tokens } {
  const count = new TokenCount();
  let end: EarlyEnd | undefined;
  for (const line of new JsonLines(recordPath, 'start').read()) {
    const { id, type, content, tokens } = line;
    const isToolResult =
      Array.isArray(content) && content.some((part) => asInput(part).functionResponse);
    if (type === 'user' && !isToolResult) count.take();
    if (type === 'user' || type === 'gemini') end = undefined;
    end = earlyEndIn(line) ?? end;
    const used = asInput(tokens);
    if (tokens) count.note(id, [used.input], [used.output, used.thoughts]);
  }
  return { ...end, tokens: count.take() };
}

/** For a hook: tells its launch that a turn begins, and which record will show its end. */
export function noteTurn(launchFolder: string, recordPath: string): void {
  const line = `${JSON.stringify({ recordPath, at: Date.now() })}\n`;
  try {
    appendFileSync(turnListOf(launchFolder), line, { mode: 0o600 });
  } catch {
    // The prompt must go ahead, even though an interrupt would then pass unseen.
  }
}

/**
 * For a launch: reports the turns that Gemini CLI ends with no hook, as when its user interrupts
 * one or declines a prompt. Gives the way to stop.
 */
export function watchForEarlyEnds(launchFolder: string, link: TurnLink): () => void {
  const turns = new JsonLines(turnListOf(launchFolder), 'start');
  let record: JsonLines | undefined;
  let promptedAt = Infinity;
  const look = (): void => {
    const turn = turns.read().at(-1);
    if (turn !== undefined) {
      const path = textOf(turn.recordPath);
      if (record?.path !== path) record = new JsonLines(path, 'start');
      promptedAt = Number(turn.at);
    }
    const news = record?.read().filter((line) => Date.parse(textOf(line.timestamp)) > promptedAt);
    const end = news?.map(earlyEndIn).find(Boolean);
    if (record === undefined || end === undefined) return;
    const { tokens } = lastTurnIn(record.path);
    void link.report(ROOT_OWNER, { kind: 'turn_end', ...end, tokens });
  };
  const looking = setInterval(look, LOOK_MS).unref();
  return () => {
    clearInterval(looking);
    rmSync(turns.path, { force: true, recursive: true });
  };
}
