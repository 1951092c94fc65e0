import { toFailure } from '@shared/errors';
import { createProgram } from './program';
import { printable } from './report';

// A reader such as `head` may close the pipe before we are done.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(141);
});

createProgram()
  .parseAsync(process.argv, { from: 'node' })
  .catch((cause: unknown) => {
    const error = toFailure(cause);
    if (process.argv.includes('--json')) console.log(JSON.stringify({ error }));
    console.error(`watchdeck: ${error.message.split('\n').map(printable).join('\n')}`);
    process.exitCode ||= 1;
  });
