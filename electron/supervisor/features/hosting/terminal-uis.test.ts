import { expect, test } from 'vitest';
import { ClientScreen } from './client-screen';
import { promptText, TERMINAL_UIS } from './terminal-uis';

const RULE = '─'.repeat(40);
const faint = (text: string) => `\u001b[2m${text}\u001b[0m`;

/** `^` marks the cursor. The layouts are those of the pinned clients. */
async function read(client: keyof typeof TERMINAL_UIS, rows: string[]) {
  const screen = new ClientScreen({ write() {}, pause() {}, resume() {} });
  screen.write(Buffer.from(`${rows.join('\r\n').replace('^', '\u001b7')}\u001b8`));
  await screen.drained();
  return promptText(TERMINAL_UIS[client], screen.promptView());
}

test.each([
  ['claude', ['❯ say hello', '', RULE, '❯ ^', RULE], ''],
  ['claude', [RULE, '❯ line one', '  line two^', RULE], 'line one\nline two'],
  ['claude', [RULE, '❯ ^a draft', RULE], 'a draft'],
  ['claude', [RULE, '❯ ^', '  the rest of a draft', RULE], undefined],
  ['claude', [RULE, '  Make auto mode your default?', '', '  ^❯ Yes', '    No'], undefined],
  ['claude', ['❯ say hello', '', '  ^'], undefined],
  ['codex', [RULE, `› ^${faint('Ask Codex to do anything')}`, RULE, '  Model · ~/shop'], ''],
  ['codex', ['', `› ^${faint('Ask Codex to do anything')}`, '', '  Model · ~/shop'], ''],
  ['codex', ['', '› An earlier prompt', '', '• Its answer', '^'], undefined],
  ['codex', ['', '› 1. Yes^', '', '  enter select · esc back'], undefined],
  ['codex', ['  Trust this folder?', '› 1. Yes', '  2. No', '  enter select^'], undefined],
  ['gemini', [RULE, '', ' > ^  Type your message or @path/to/file', ''], ''],
  ['gemini', ['│ > To use a specific model │', `╰${RULE}╯`, '^'], undefined],
  ['opencode', ['  ┃', '  ┃  ^', '  ┃', '  ┃  Build', '  ╹▀▀▀'], ''],
  ['opencode', ['  ┃', '  ┃  Yes^', '  ┃', '  ┃  Build', '  ╹▀▀▀'], 'Yes'],
  ['opencode', ['     Search ^', '  ┃', '  ┃', '  ╹▀▀▀'], undefined],
  ['opencode', ['  ┃', '  ┃  ^', '  ┃', '  ┃  Allow once   Reject', ''], undefined],
] as const)("%s's screen %j holds the prompt %j", async (client, rows, text) => {
  expect(await read(client, [...rows])).toBe(text);
});
