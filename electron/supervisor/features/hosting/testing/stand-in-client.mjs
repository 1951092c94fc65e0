// Stands in for a client's terminal UI, for the tests of what surrounds a client. It draws Claude
// Code's prompt, and writes each prompt that it is sent to the file `prompts` in its folder.
import { appendFileSync, existsSync } from 'node:fs';

if (process.argv.includes('--version')) {
  console.log('99.0.0');
  process.exit(0);
}
if (existsSync(`${process.env.HOME}/client-is-broken`)) {
  console.error('Invalid settings file.');
  process.exit(3);
}

const RULE = '─'.repeat(40);
/** A paste, a report of the mouse, Shift+Enter, or one character. */
const KEY = /␛\[200~.*?␛\[201~|␛\[<[\d;]+[Mm]|␛\r|./gs;
let typed = '';
let showsDialog = false;

function press(key) {
  if (key === '?') showsDialog = !showsDialog;
  else if (key === '␛\r') typed += '<newline>';
  else if (key.startsWith('␛[<')) typed += key.endsWith('M') ? '<click>' : '';
  else if (key === '\r') {
    appendFileSync('prompts', showsDialog ? 'CONFIRMED THE DIALOG\n' : `${typed}\n`);
    typed = '';
  } else typed += key.replace(/␛\[20[01]~/g, '');
}

function draw() {
  const size = `${process.stdout.columns} by ${process.stdout.rows}`;
  const body = showsDialog ? '  Delete everything?\r\n  ❯ Yes\u001b7' : `❯ ${typed}\u001b7`;
  process.stdout.write(
    `\u001b[2J\u001b[H\u001b[32m${size}\u001b[0m\r\n${RULE}\r\n${body}\r\n${RULE}\u001b8`,
  );
}

process.stdout.write('\u001b[?1049h\u001b[?2004h\u001b[?1000h\u001b[?1006h');
process.stdout.on('resize', draw);
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (keys) => {
  // Several keys can arrive together.
  for (const key of keys.replaceAll('\u001b', '␛').match(KEY)) press(key);
  draw();
});
draw();
