import { join } from 'node:path';
import { CLIENT_NAMES } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import { type Command, Option } from 'commander';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { findClient, untestedWarning } from '../clients/installed-client';
import { type Launch, planLaunch, runLaunch } from '../clients/launch';
import { adapterNamed } from '../clients/registry';
import { commandLine } from '../command-line';
import { shouldConfine } from '../confinement/settings';
import { type JsonOption, jsonOption, report } from '../report';

interface LaunchOptions extends JsonOption {
  session?: string;
  prompt?: string;
  print?: boolean;
  confine?: boolean;
  /** Set by the supervisor, where `agent start` has asked about them already. */
  acceptedChanges?: string;
}

interface Printed {
  argv: string[];
  /** Null removes a variable. */
  env: Record<string, string | null>;
  files: Record<string, string>;
}

function toPrinted({ args, env, files, folder }: Launch, program: string): Printed {
  return {
    argv: [program, ...args],
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value ?? null])),
    files: Object.fromEntries(
      Object.entries(files).map(([name, text]) => [join(folder, name), text]),
    ),
  };
}

function describe({ argv, env, files }: Printed): string {
  const comments = Object.entries(files).map(([path, text]) =>
    `With ${path}:\n${text.trim()}`.replace(/^/gm, '# '),
  );
  const variables = Object.entries(env);
  const removed = variables.flatMap(([name, value]) => (value === null ? ['-u', name] : []));
  const set = variables.flatMap(([name, value]) => (value === null ? [] : [`${name}=${value}`]));
  const prefix = variables.length > 0 ? ['env', ...removed, ...set] : [];
  return [...comments, commandLine([...prefix, ...argv])].join('\n');
}

async function launch(name: string, given: string[], options: LaunchOptions): Promise<void> {
  const adapter = adapterNamed(name);
  if (options.json && !options.print) {
    const message = '--json goes with --print. Put an option that is for the client after "--".';
    throw new WatchdeckError('invalid_input', message);
  }
  const client = await findClient(adapter, process.env);
  if (client.isUntested) console.error(`watchdeck: ${untestedWarning(adapter, client)}.`);
  const places = resolvePlaces();
  const headless = options.prompt === undefined ? [] : adapter.headlessArgs(options.prompt);
  const args = [...given, ...headless];
  const isConfined = shouldConfine(options.confine, places);
  const planned = planLaunch(adapter, places, { args, sessionId: options.session, isConfined });
  if (options.print && isConfined) {
    console.error(
      "watchdeck: this is what runs inside the client's sandbox. Alone, it is unconfined.",
    );
  }
  if (options.print) report(options, toPrinted(planned, client.path), describe);
  else await runLaunch(planned, client.path, places, options.acceptedChanges?.split(','));
}

export function registerLaunch(program: Command): void {
  program
    .command('launch')
    .description('start an agent client whose commands all go through Watchdeck')
    .argument('<client>', CLIENT_NAMES.join(', '))
    .argument('[args...]', 'for the client, after --')
    .option('--session <id>', 'use this session, whichever conversation the client holds')
    .option('--prompt <text>', 'answer this prompt with no terminal UI, and exit')
    .option('--confine', 'put the client itself in a sandbox too (Linux)')
    .option('--no-confine', 'leave the client unconfined, whatever confine_clients says')
    .option('--print', 'show what would be run, and run nothing')
    .addOption(new Option('--accepted-changes <ids>').hideHelp())
    .addOption(jsonOption())
    .showHelpAfterError(
      'Put the client\'s own options after "--": watchdeck launch claude -- --resume',
    )
    .action(launch);
}
