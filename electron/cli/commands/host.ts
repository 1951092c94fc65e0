import { type Failure, toFailure } from '@shared/errors';
import type { Command } from 'commander';
import { dialRemote } from '../../gateway/remote/carrier';
import { HostBook, type RemoteHost } from '../../gateway/remote/host-book';
import { relay } from '../../gateway/remote/relay';
import { systemClock } from '../../supervisor/base/runtime/clock';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { type JsonOption, jsonOption, printable, report, table } from '../report';
import { ensureSupervisorForAgent } from '../supervisor-starter';

type Checked = RemoteHost &
  ({ reachable: true; version: string } | { reachable: false; error: Failure });

type AddOptions = JsonOption & Pick<RemoteHost, 'command' | 'program'>;

function book(): HostBook {
  return new HostBook(resolvePlaces());
}

async function check(host: RemoteHost): Promise<Checked> {
  const finished = new AbortController();
  try {
    const options = { env: process.env, clock: systemClock, signal: finished.signal };
    const link = await dialRemote(host, options);
    const { version } = await link.call('system.hello', {});
    return { ...host, reachable: true, version };
  } catch (error) {
    return { ...host, reachable: false, error: toFailure(error) };
  } finally {
    finished.abort();
  }
}

function describeCheck(host: Checked): string {
  return printable(
    host.reachable
      ? `${host.name} answers, with Watchdeck ${host.version}.`
      : `${host.name} does not answer. ${host.error.message}`,
  );
}

function hostTable(hosts: RemoteHost[]): string {
  return table(
    hosts,
    {
      NAME: (host) => host.name,
      'REACHED BY': (host) => host.command ?? `ssh ${host.destination}`,
      PROGRAM: (host) => host.program ?? 'watchdeck',
    },
    'There are no remote hosts.',
  );
}

/** A host that is down now is kept all the same, and the window goes on trying it. */
async function add(
  name: string,
  destination: string | undefined,
  options: AddOptions,
): Promise<void> {
  const { command, program } = options;
  const checked = await check(book().add({ name, destination, command, program }));
  report(options, checked, () => `Added ${name}.\n${describeCheck(checked)}`);
}

async function serveRelay(): Promise<void> {
  const places = resolvePlaces();
  // A window that reconnects by itself must not undo a Quit on this machine.
  await ensureSupervisorForAgent(places);
  await relay(places.operatorSocket, process.stdin, process.stdout);
}

export function registerHost(program: Command): void {
  const host = program.command('host').description("show other machines' Watchdeck in the window");
  host
    .command('add')
    .description('add a host, and try it')
    .argument('<name>', 'what the window calls it')
    .argument('[destination]', 'as ssh takes it: an alias, USER@HOST or ssh://USER@HOST:PORT')
    .option('--command <carrier>', 'what stands in for ssh, such as "docker exec -i box"')
    .option('--program <path>', 'how to run watchdeck there, where it is not on the PATH')
    .addOption(jsonOption())
    .action(add);
  host
    .command('list')
    .description('list the hosts')
    .addOption(jsonOption())
    .action((options: JsonOption) => report(options, book().list(), hostTable));
  host
    .command('check')
    .description('try a host, and say what is wrong')
    .argument('<name>')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption) => {
      const checked = await check(book().get(name));
      report(options, checked, describeCheck);
      if (!checked.reachable) process.exitCode = 1;
    });
  host
    .command('remove')
    .description('forget a host; nothing stops there')
    .argument('<name>')
    .addOption(jsonOption())
    .action((name: string, options: JsonOption) =>
      report(options, book().remove(name), () => `Removed ${name}.`),
    );
  host
    .command('relay')
    .description("the far end of a host's link; the window runs it over ssh")
    .action(serveRelay);
}
