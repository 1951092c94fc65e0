import type { OperatorLink } from '@shared/api/operator-api';
import { controlKeyForms } from '@shared/control-keys';
import { WatchdeckError } from '@shared/errors';

const DETACH_KEY = controlKeyForms(']');
/** Leaves the alternate screen, shows the cursor, and turns off mouse, focus, paste and key reports. */
const RESTORE_TERMINAL =
  '\u001b[?1049;1000;1002;1003;1004;1006;2004l\u001b[?25h\u001b[<u\u001b[>4m\u001b[0m';
/** The supervisor's terminal answers the client's queries, and this one's answers would come second. */
const TERMINAL_REPORTS =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's own reports.
  /\u001b(\[[?>][\d;]*c|\[\??\d+;\d+R|\[\??[\d;]+\$y|\[\?\d+u|[\]P][^\u0007\u001b]*(\u0007|\u001b\\))/g;

async function showOutput(
  link: OperatorLink,
  session_id: string,
  signal: AbortSignal,
): Promise<void> {
  let cursor: string | undefined;
  while (!signal.aborted) {
    const output = await link.call('agents.read', { session_id, cursor });
    if (signal.aborted) return;
    await new Promise((resolve) => process.stdout.write(output.base64, 'base64', resolve));
    if (output.done) return;
    cursor = output.cursor;
  }
}

/** Joins this terminal to a hosted agent's, until the agent ends or the user leaves. */
export async function attachToAgent(link: OperatorLink, session_id: string): Promise<void> {
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY)
    throw new WatchdeckError('no_terminal', '"agent attach" needs a terminal.');
  const sendSize = (): Promise<unknown> =>
    link.call('agents.resize', { session_id, columns: stdout.columns, rows: stdout.rows });
  await sendSize();
  const leaving = new AbortController();
  const left = new Promise((resolve) => leaving.signal.addEventListener('abort', resolve));
  // The reading of the output says why a call failed, so these need not.
  stdout.on('resize', () => sendSize().catch(() => {}));
  stdin
    .setRawMode(true)
    .setEncoding('utf8')
    .on('data', (typed: string) => {
      const chars = typed.replace(TERMINAL_REPORTS, '');
      if (DETACH_KEY.some((form) => chars.includes(form))) leaving.abort();
      else if (chars !== '') link.call('agents.type', { session_id, chars }).catch(() => {});
    });
  try {
    await Promise.race([showOutput(link, session_id, leaving.signal), left]);
  } finally {
    stdin.setRawMode(false).destroy();
    stdout.write(RESTORE_TERMINAL);
  }
  console.log(leaving.signal.aborted ? '\nThe agent goes on.' : '\nThe agent has ended.');
}
