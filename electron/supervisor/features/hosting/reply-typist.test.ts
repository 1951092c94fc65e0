import { expect, test } from 'vitest';
import { Emitter } from '../../base/runtime/emitter';
import { ManualClock } from '../../testing/manual-clock';
import type { ClientTerminal } from './client-terminal';
import { ReplyTypist } from './reply-typist';
import { TERMINAL_UIS } from './terminal-uis';

const PASTE = '\u001b[200~Go on\u001b[201~';

/** A reply on its way to a prompt that shows only what the test puts there. */
function start() {
  const clock = new ManualClock();
  const replies = ['Go on'];
  const typed: string[] = [];
  const changed = new Emitter();
  let text = '';
  const promptView = () => {
    const rows = ['─'.repeat(20), `❯ ${text}`, '─'.repeat(20)];
    return { rows, cursorRow: 1, cursorColumn: 2 + text.length, afterCursor: '' };
  };
  const screen = { takesPastes: true, promptView };
  const terminal = { changed, screen, isRunning: true, type: (keys) => typed.push(keys) };
  new ReplyTypist({
    clock,
    terminal: terminal as unknown as ClientTerminal,
    ui: TERMINAL_UIS.claude,
    isBetweenTurns: () => true,
    nextReply: () => replies[0],
    onSent: () => replies.shift(),
  }).check();
  const show = (shown: string) => {
    text = shown;
    changed.emit();
  };
  return { clock, replies, typed, show };
}

test('a paste or an Enter that the client drops is made again, and its reply waits meanwhile', () => {
  const { clock, replies, typed, show } = start();
  clock.advance(5000);
  expect([typed, replies]).toEqual([[PASTE], ['Go on']]);
  clock.advance(10_000);
  show('Go on');
  clock.advance(7000);
  expect([typed, replies]).toEqual([[PASTE, PASTE, '\r', '\r'], ['Go on']]);
  show('');
  clock.advance(60_000);
  expect([typed.length, replies]).toEqual([4, []]);
});

test('a paste that the operator sends or clears does not come twice', () => {
  const { clock, replies, typed, show } = start();
  clock.advance(1000);
  show('Go on');
  show('');
  clock.advance(60_000);
  expect([typed, replies]).toEqual([[PASTE], []]);
});
