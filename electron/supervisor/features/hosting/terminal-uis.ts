import type { ClientName } from '@shared/clients';
import type { PromptView } from './client-screen';

/** Where the text of a prompt begins. */
interface PromptStart {
  row: number;
  column: number;
}

/** How one client's terminal UI is started, and how its prompt is told from a dialog. */
export interface TerminalUi {
  promptArgs(prompt: string): string[];
  resumeArgs(conversation: string): string[];
  /** Undefined unless the cursor is in its prompt. */
  findPrompt(view: PromptView): PromptStart | undefined;
  /** What an empty prompt shows, where that is not faint. */
  placeholder?: RegExp;
}

const RULE = /^─{10}/;
/** Further right, a row may hold a sidebar. */
const PROMPT_WIDTH = 30;
const BLANK_OR_FRAME = /^[\s─▀┃]*$/;

/** A prompt whose first row starts with a marker, and whose other rows are indented as far. */
function markedPrompt(
  { rows, cursorRow }: PromptView,
  marker: RegExp,
  column: number,
): PromptStart | undefined {
  let row = cursorRow;
  while (row > 0 && rows[row]?.slice(0, column).trim() === '') row -= 1;
  return marker.test(rows[row] ?? '') ? { row, column } : undefined;
}

/** Earlier prompts in the conversation have the same marker, and no rule above them. */
function claudePrompt(view: PromptView): PromptStart | undefined {
  const start = markedPrompt(view, /^❯/, 2);
  return start && RULE.test(view.rows[start.row - 1] ?? '') ? start : undefined;
}

/** Codex frames its prompt with rules or with shaded, empty rows. Its footer is below the frame. */
function codexPrompt(view: PromptView): PromptStart | undefined {
  const start = markedPrompt(view, /^›(?! \d+\. )/, 2);
  if (start === undefined) return undefined;
  const { rows, cursorRow } = view;
  const frame = [rows[start.row - 1], rows[cursorRow + 1]];
  const isFramed = frame.every((row) => row !== undefined && BLANK_OR_FRAME.test(row));
  return isFramed && / · /.test(rows[cursorRow + 2] ?? '') ? start : undefined;
}

/** A box with a bar on its left, an empty first row, and a foot. */
function barredPrompt({ rows, cursorRow }: PromptView): PromptStart | undefined {
  const bar = /^ *(?=┃)/.exec(rows[cursorRow] ?? '')?.[0].length;
  if (bar === undefined) return undefined;
  let [top, foot] = [cursorRow, cursorRow];
  while (rows[top - 1]?.[bar] === '┃') top -= 1;
  while (rows[foot]?.[bar] === '┃') foot += 1;
  return rows[foot]?.[bar] === '╹' && top < cursorRow
    ? { row: top + 1, column: bar + 3 }
    : undefined;
}

export const TERMINAL_UIS: Record<ClientName, TerminalUi> = {
  claude: {
    promptArgs: (prompt) => ['--', prompt],
    resumeArgs: (conversation) => [`--resume=${conversation}`],
    findPrompt: claudePrompt,
  },
  codex: {
    promptArgs: (prompt) => ['--', prompt],
    resumeArgs: (conversation) => ['resume', conversation],
    findPrompt: codexPrompt,
  },
  opencode: {
    promptArgs: (prompt) => [`--prompt=${prompt}`],
    resumeArgs: (conversation) => [`--session=${conversation}`],
    findPrompt: barredPrompt,
    placeholder: /^Ask anything/,
  },
  gemini: {
    promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
    resumeArgs: (conversation) => [`--resume=${conversation}`],
    findPrompt: (view) => markedPrompt(view, /^ [>*]( |$)/, 3),
    placeholder: /^Type your message/,
  },
};

/** What stands in a client's prompt: empty where nothing does. Undefined where no prompt has the keyboard. */
export function promptText(
  { findPrompt, placeholder }: TerminalUi,
  view: PromptView,
): string | undefined {
  const start = findPrompt(view);
  const { rows, cursorRow, cursorColumn } = view;
  if (start === undefined || cursorColumn < start.column) return undefined;
  const earlier = rows.slice(start.row, cursorRow).map((row) => row.slice(start.column));
  const typed = [...earlier, (rows[cursorRow] ?? '').slice(start.column, cursorColumn)].join('\n');
  if (typed !== '') return typed;
  // The cursor may only have been moved to the start of a draft.
  const after = view.afterCursor.slice(0, PROMPT_WIDTH).trim();
  if (after !== '' && !placeholder?.test(after)) return after;
  const below = rows[cursorRow + 1]?.slice(0, start.column + PROMPT_WIDTH) ?? '';
  return BLANK_OR_FRAME.test(below) ? '' : undefined;
}
