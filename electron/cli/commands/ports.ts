import type { SessionPort } from '@shared/api/network';
import type { Command } from 'commander';
import type { SessionOption } from '../agent-connection';
import { asOperator } from '../connections';
import { wholeNumber } from '../number-options';
import { type JsonOption, jsonOption, report, table } from '../report';

function urlOf(hostPort: number): string {
  return `http://localhost:${hostPort}`;
}

function stateOf({ kind, listening }: SessionPort): string {
  if (kind === 'service') return 'service of the host';
  return listening ? 'listening' : 'not listening';
}

function describePorts(ports: SessionPort[]): string {
  return table(
    ports,
    {
      SESSION: (row) => row.session_id,
      PORT: (row) => String(row.port),
      STATE: stateOf,
      PUBLISHED: (row) => (row.host_port === undefined ? '' : urlOf(row.host_port)),
    },
    'No session listens on a port.',
  );
}

export function registerPorts(program: Command): void {
  const ports = program.command('ports').description("list and publish the sessions' ports");
  ports
    .command('list', { isDefault: true })
    .description('list the ports that sessions listen on, and the services that they can reach')
    .option('--session <id>', 'only this session')
    .addOption(jsonOption())
    .action(async (options: SessionOption & JsonOption) => {
      const input = { session_id: options.session };
      report(options, await asOperator((link) => link.call('ports.list', input)), describePorts);
    });
  ports
    .command('publish')
    .description("serve a session's port on a free port of this machine's loopback")
    .argument('<session>')
    .argument('<port>', 'the port inside the session', wholeNumber)
    .addOption(jsonOption())
    .action(async (session_id: string, port: number, options: JsonOption) => {
      const input = { session_id, port };
      const { host_port } = await asOperator((link) => link.call('ports.publish', input));
      report(options, { ...input, host_port, url: urlOf(host_port) }, ({ url }) => url);
    });
  ports
    .command('close')
    .description('withdraw a published port, or shut a service of this machine')
    .argument('<session>')
    .argument('<port>', 'the port inside the session', wholeNumber)
    .addOption(jsonOption())
    .action(async (session_id: string, port: number, options: JsonOption) => {
      await asOperator((link) => link.call('ports.close', { session_id, port }));
      report(options, { session_id, port }, () => `Closed port ${port}.`);
    });
}
