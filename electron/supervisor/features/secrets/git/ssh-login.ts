import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { describeSecretGrant, type SecretGrantOf, shortRemote } from '@shared/secret-grant';
import { killGroup } from '../outside-program';
import type { Provision, ProvisionContext } from '../provision';
import { Refusal } from '../use-log';
import { GIT_SERVICES } from './http-login';
import { PushGuard } from './push-guard';
import { relayService, writeRelayScript } from './relay-call';
import { frame, RELAY_DESTINATIONS, type RelayRequest } from './relay-protocol';
import type { SshRemote } from './remote-url';
import { userSetting } from './user-settings';

/** Whatever the user's configuration sets up for a login, this connection carries git alone. */
const OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=30',
  'ClearAllForwardings=yes',
  'ForwardAgent=no',
  'ForwardX11=no',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'RequestTTY=no',
  'ControlMaster=no',
  'SendEnv=GIT_PROTOCOL',
].flatMap((option) => ['-o', option]);

export interface SshLogin {
  grant: SecretGrantOf<'git'>;
  remote: SshRemote;
}

/** How git ends the arguments of its `ssh` for this grant. */
function argumentsOf({ grant, remote: { port, target, path } }: SshLogin): string[] {
  return [...(port ? ['-p', port] : []), target, `${GIT_SERVICES[grant.service]} '${path}'`];
}

/** The command's own arguments only choose among the grants. None of them reaches OpenSSH. */
function loginFor({ args }: RelayRequest, logins: readonly SshLogin[]): SshLogin {
  const asked = args.filter((word) => !/^(-[46]|-o|--|SendEnv=GIT_PROTOCOL)$/.test(word));
  const login = logins.find((each) => argumentsOf(each).join('\0') === asked.join('\0'));
  if (login !== undefined) return login;
  const granted = logins.map(({ grant }) => describeSecretGrant(grant)).join(', and ');
  throw new Refusal(`The command may only ${granted}.`);
}

async function runSsh(
  request: RelayRequest,
  socket: Socket,
  { login, folders }: { login: SshLogin; folders: readonly string[] },
  { outside, log }: ProvisionContext,
): Promise<number> {
  const { grant } = login;
  const ssh =
    outside.env.GIT_SSH_COMMAND ??
    (await userSetting('core.sshCommand', outside)) ??
    (outside.env.GIT_SSH ? '"$GIT_SSH"' : 'ssh');
  if (socket.destroyed) throw new Error('The command hung up.');
  log.used(`Used the user's SSH login to ${grant.service} ${shortRemote(grant.url)}.`);
  const GIT_PROTOCOL = request.protocol === 'version=2' ? request.protocol : '';
  const argv = ['-c', `${ssh} "$@"`, 'ssh', ...OPTIONS, ...argumentsOf(login)];
  const child = spawn('/bin/sh', argv, {
    cwd: '/',
    env: { ...outside.env, GIT_PROTOCOL },
    detached: true,
  });
  const kill = (): void => killGroup(child.pid);
  socket.once('close', kill);
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (bytes: Buffer) => {
      if (socket.writableEnded || socket.write(frame(stream, bytes))) return;
      child[stream].pause();
      socket.once('drain', () => child[stream].resume());
    });
  }
  const guard =
    grant.service === 'push' && !grant.forced ? new PushGuard(folders, outside) : undefined;
  (guard ? socket.pipe(guard) : socket).pipe(child.stdin.on('error', () => {}));
  return new Promise((resolve, reject) => {
    guard?.once('error', (error) => {
      kill();
      reject(error);
    });
    child.on('error', reject).on('close', (code) => {
      socket.off('close', kill);
      resolve(code ?? 255);
    });
  });
}

/** The command's git talks to the user's OpenSSH, which runs outside the sandbox. */
export function provideSshLogins(
  logins: readonly SshLogin[],
  folders: readonly string[],
  context: ProvisionContext,
): Provision {
  const serve = relayService("Git's SSH connection", context, (request, socket) =>
    runSsh(request, socket, { login: loginFor(request, logins), folders }, context),
  );
  const script = writeRelayScript('ssh', context);
  return {
    env: {
      GIT_SSH_COMMAND: '"$WATCHDECK_GIT_SSH"',
      WATCHDECK_GIT_SSH: script,
      GIT_SSH_VARIANT: 'ssh',
    },
    services: [[RELAY_DESTINATIONS.ssh, serve]],
  };
}
