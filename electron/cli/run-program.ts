import { type Failure, toFailure } from '@shared/errors';
import { Command, CommanderError } from 'commander';
import { productVersion } from '../supervisor/base/runtime/installation';
import { optionsIn } from './clients/arguments';
import { signalStatus } from './hand-over';
import { printable, reportFailureAsJson } from './report';

type Register = (program: Command) => void;

const args = process.argv.slice(2);

export function createProgram(commands: Register[]): Command {
  const program = new Command('watchdeck')
    .description(
      'Confines, shows and records the shell commands of your coding agents.\nWith no command, opens the window.',
    )
    .version(productVersion())
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help for usage.');
  for (const register of commands) register(program);
  return program;
}

function fail(error: Failure): void {
  if (optionsIn(args).includes('--json')) reportFailureAsJson(error);
  process.exitCode ||= 1;
}

export function reportFailure(cause: unknown): void {
  if (cause instanceof CommanderError) {
    // It has printed its complaint, or the help or the version that was asked for.
    const message = cause.message.replace(/^error: /, '');
    if (cause.exitCode !== 0) fail({ code: 'invalid_input', message });
    return;
  }
  const error = toFailure(cause);
  console.error(`watchdeck: ${error.message.split('\n').map(printable).join('\n')}`);
  fail(error);
}

/** Carries out whichever of `commands` this process's arguments name. */
export function runProgram(commands: Register[]): void {
  // A reader such as `head` may close the pipe before we are done.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && error.code !== 'ECONNRESET') throw error;
      process.exit(signalStatus('SIGPIPE'));
    });
  }
  createProgram(commands).parseAsync(args, { from: 'user' }).catch(reportFailure);
}
