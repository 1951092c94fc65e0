import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { describeSecretGrant, type SecretGrantOf, shortRemote } from '@shared/secret-grant';
import { killGroup } from '../../../base/process/kill-group';
import { quote } from '../../../base/shell-syntax/script';
import { type Outside, runOutside } from '../outside-program';
import type { Provision, ProvisionContext } from '../provision';
import { Refusal } from '../use-log';
import { GIT_SERVICES } from './http-login';
import type { LfsLogin } from './lfs-login';
import { LFS_OPERATIONS, lfsLinkSchema, parseLfsMessage } from './lfs-messages';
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

/** The options that git and Git LFS give their `ssh`. */
const USUAL_OPTION = /^(-[46]|-o|--|SendEnv=GIT_PROTOCOL|-oControl\w+=.*)$/;
const LFS_COMMAND = /^git-lfs-(authenticate|transfer) /;
const NO_SUCH_COMMAND = 127;

function argumentsOf({ port, target }: SshRemote, command: string): string[] {
  return [...(port ? ['-p', port] : []), target, command];
}

function gitCommand({ grant, remote }: SshLogin): string {
  return `${GIT_SERVICES[grant.service]} '${remote.path}'`;
}

function lfsCommand({ grant }: SshLogin, path: string): string {
  return `git-lfs-authenticate ${path} ${LFS_OPERATIONS[grant.service]}`;
}

/** Versions of Git LFS differ on the slash that starts a path. */
function commandsOf(login: SshLogin): string[] {
  const path = login.remote.path.replace(/^\//, '');
  return [gitCommand(login), lfsCommand(login, path), lfsCommand(login, `/${path}`)];
}

/** The command's own arguments only choose among the grants. None of them reaches OpenSSH. */
function loginFor({ args }: RelayRequest, logins: readonly SshLogin[]): SshLogin {
  const asked = args.filter((word) => !USUAL_OPTION.test(word)).join('\0');
  const login = logins.find((each) =>
    commandsOf(each).some((command) => argumentsOf(each.remote, command).join('\0') === asked),
  );
  if (login !== undefined) return login;
  const granted = logins.map(({ grant }) => describeSecretGrant(grant)).join(', and ');
  throw new Refusal(`The command may only ${granted}.`);
}

/** The arguments of a shell that runs `command` on the server, through the user's OpenSSH. */
async function shellArguments(
  remote: SshRemote,
  command: string,
  outside: Outside,
): Promise<string[]> {
  const ssh =
    outside.env.GIT_SSH_COMMAND ??
    (await userSetting('core.sshCommand', outside)) ??
    (outside.env.GIT_SSH ? '"$GIT_SSH"' : 'ssh');
  return ['-c', `${ssh} "$@"`, 'ssh', ...OPTIONS, ...argumentsOf(remote, command)];
}

/** The server answers with the address of its LFS files and a token, which stays outside. */
async function authenticateLfs(
  socket: Socket,
  { login, lfs }: { login: SshLogin; lfs: LfsLogin },
  { outside, log }: ProvisionContext,
): Promise<number> {
  const { grant, remote } = login;
  const operation = LFS_OPERATIONS[grant.service];
  const argv = await shellArguments(remote, lfsCommand(login, quote(remote.path)), outside);
  log.used(`Used the user's SSH login to ${operation} LFS files of ${shortRemote(grant.url)}.`);
  const { code, stdout, stderr } = await runOutside('ssh', ['/bin/sh', ...argv], outside);
  socket.write(frame('stderr', Buffer.from(stderr)));
  if (code !== 0) return code ?? 255;
  const link = parseLfsMessage(lfsLinkSchema, stdout);
  lfs.addServer(link.href, operation, lfs.takeLogin(link) ?? (async () => ({})));
  socket.write(frame('stdout', Buffer.from(JSON.stringify(link))));
  return 0;
}

async function runSsh(
  request: RelayRequest,
  socket: Socket,
  { login, folders }: { login: SshLogin; folders: readonly string[] },
  { outside, log }: ProvisionContext,
): Promise<number> {
  const { grant } = login;
  const argv = await shellArguments(login.remote, gitCommand(login), outside);
  if (socket.destroyed) throw new Error('The command hung up.');
  log.used(`Used the user's SSH login to ${grant.service} ${shortRemote(grant.url)}.`);
  const GIT_PROTOCOL = request.protocol === 'version=2' ? request.protocol : '';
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
  { folders, lfs }: { folders: readonly string[]; lfs: LfsLogin | undefined },
  context: ProvisionContext,
): Provision {
  const serve = relayService("Git's SSH connection", context, async (request, socket) => {
    const lfsService = LFS_COMMAND.exec(request.args.at(-1) ?? '')?.[1];
    if (lfsService === undefined) {
      return runSsh(request, socket, { login: loginFor(request, logins), folders }, context);
    }
    // Git LFS first tries to move its files over SSH itself, and then turns to HTTP.
    if (lfsService === 'transfer' || lfs === undefined) return NO_SUCH_COMMAND;
    return authenticateLfs(socket, { login: loginFor(request, logins), lfs }, context);
  });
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
