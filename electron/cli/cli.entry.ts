import { type Failure, toFailure } from '@shared/errors';
import { CommanderError } from 'commander';
import { optionsIn } from './clients/arguments';
import { openWindow } from './commands/open';
import { signalStatus } from './hand-over';
import { createProgram } from './program';
import { printable, reportFailureAsJson } from './report';

// A reader such as `head` may close the pipe before we are done.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') throw error;
    process.exit(signalStatus('SIGPIPE'));
  });
}

const args = process.argv.slice(2);

function fail(error: Failure): void {
  if (optionsIn(args).includes('--json')) reportFailureAsJson(error);
  process.exitCode ||= 1;
}

async function main(): Promise<void> {
  if (args.length === 0) await openWindow();
  else await createProgram().parseAsync(args, { from: 'user' });
}

main().catch((cause: unknown) => {
  if (cause instanceof CommanderError) {
    // It has printed its complaint, or the help or the version that was asked for.
    const message = cause.message.replace(/^error: /, '');
    if (cause.exitCode !== 0) fail({ code: 'invalid_input', message });
    return;
  }
  const error = toFailure(cause);
  console.error(`watchdeck: ${error.message.split('\n').map(printable).join('\n')}`);
  fail(error);
});
