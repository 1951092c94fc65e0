import { toFailure } from '@shared/errors';
import { signalStatus } from './hand-over';
import { createProgram } from './program';
import { printable } from './report';

// A reader such as `head` may close the pipe before we are done.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') throw error;
    process.exit(signalStatus('SIGPIPE'));
  });
}

createProgram()
  .parseAsync(process.argv, { from: 'node' })
  .catch((cause: unknown) => {
    const error = toFailure(cause);
    if (process.argv.includes('--json')) console.log(JSON.stringify({ error }));
    console.error(`watchdeck: ${error.message.split('\n').map(printable).join('\n')}`);
    process.exitCode ||= 1;
  });
