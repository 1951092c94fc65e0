import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { MAX_SECRET_CHARS, type NamedSecret, SECRET_SOURCES } from '@shared/api/secrets';
import { describeSecretScope } from '@shared/secret-grant';
import type { Command } from 'commander';
import { asOperator } from '../connections';
import { type JsonOption, jsonOption, printable, report, table } from '../report';

interface AddOptions extends JsonOption {
  host: string[];
  method?: string[];
  path?: string[];
  fromCommand?: string;
}

/** What is typed is echoed to nowhere. */
async function askForValue(name: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done): void => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(`Value of ${printable(name)} (not shown): `);
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

/** Stops once it has more than a value may hold, which the supervisor then refuses. */
async function readValue(): Promise<string> {
  let value = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    value += text;
    if (value.length > 2 * MAX_SECRET_CHARS) break;
  }
  return value;
}

async function add(name: string, options: AddOptions): Promise<void> {
  const { host: hosts, method: methods, path: paths, fromCommand: command } = options;
  let value: string | undefined;
  if (command === undefined) value = await (process.stdin.isTTY ? askForValue(name) : readValue());
  const input = { name, hosts, methods, paths, command, value };
  const secret = await asOperator((link) => link.call('secrets.add', input));
  const scope = printable(describeSecretScope(secret));
  report(
    options,
    secret,
    () => `Added ${name}, for ${scope}. It comes from ${SECRET_SOURCES[secret.source]}.`,
  );
}

function describeSecrets(secrets: NamedSecret[]): string {
  return table(
    secrets,
    {
      NAME: ({ name }) => name,
      'SENT TO': describeSecretScope,
      FROM: ({ source, command }) => command ?? SECRET_SOURCES[source],
    },
    'There are no secrets.',
  );
}

export function registerSecret(program: Command): void {
  const secret = program
    .command('secret')
    .description('keep secrets that commands can use and cannot read');
  secret
    .command('list', { isDefault: true })
    .description('list them, without their values')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      report(options, await asOperator((link) => link.call('secrets.list', {})), describeSecrets);
    });
  secret
    .command('add <name>')
    .description('add or replace one, with its value on stdin')
    .requiredOption('--host <host...>', 'where it may be sent: HOST, *.HOST or HOST:PORT')
    .option('--method <method...>', 'only in requests with these methods')
    .option('--path <path...>', 'only in requests for these paths, and all under them')
    .option('--from-command <command>', 'run this for the value at each use, and store none')
    .addOption(jsonOption())
    .action(add);
  secret
    .command('remove <name>')
    .description('delete one; running commands lose it at once')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption) => {
      await asOperator((link) => link.call('secrets.remove', { name }));
      report(options, { name, removed: true }, () => `Removed ${printable(name)}.`);
    });
}
