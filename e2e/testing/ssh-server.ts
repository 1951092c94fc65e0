import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { findElectron } from '../../electron/cli/electron-runtime';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import type { Scratch } from '../../electron/supervisor/testing/scratch';

/** The name under which the test's ssh configuration knows the server. */
export const SSH_ALIAS = 'far-away';

function locate(program: string) {
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  return execFileSync('sh', ['-c', `command -v ${program}`], { env, encoding: 'utf8' }).trim();
}

function makeKey(path: string) {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8');
}

function writeScript(folder: string, name: string, body: string) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

/**
 * A real sshd on loopback whose logins land in the world `remote`, with keys made for it. The test
 * owns the listening socket and starts sshd for each connection, so that it can cut the line.
 */
export async function startSshServer(remote: Scratch) {
  const folder = join(remote.root, 'ssh');
  const file = (name: string) => join(folder, name);
  mkdirSync(folder);
  const hostKey = makeKey(file('host_key'));
  writeFileSync(file('authorized_keys'), makeKey(file('user_key')));

  // A profile that prints at login is common, and must not break the link.
  const watchdeck = `ELECTRON_RUN_AS_NODE=1 exec '${findElectron()}' '${builtFile('cli.cjs')}' "$@"`;
  writeScript(file('remote-bin'), 'watchdeck', `echo 'Welcome back'\n${watchdeck}`);
  const configure = (PATH: string) => {
    const remoteEnv = Object.entries({ ...remote.env, PATH });
    writeFileSync(
      file('sshd_config'),
      `HostKey ${file('host_key')}
AuthorizedKeysFile ${file('authorized_keys')}
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
SetEnv ${remoteEnv.map(([name, value]) => `"${name}=${value}"`).join(' ')}
`,
    );
  };
  configure(`${file('remote-bin')}:/usr/bin:/bin`);
  // As root, sshd insists on the empty folder that its service would have made.
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });

  const sshd = locate('sshd');
  const lines = new Map<Socket, Readable>();
  let isDown = false;
  const server = createServer((socket) => {
    socket.on('error', () => {});
    if (isDown) {
      socket.destroy();
      return;
    }
    const daemon = spawn(sshd, ['-i', '-f', file('sshd_config'), '-E', file('sshd.log')]);
    daemon.stdin.on('error', () => {});
    socket.pipe(daemon.stdin);
    daemon.stdout.pipe(socket);
    lines.set(socket, daemon.stdout);
    socket.on('close', () => {
      lines.delete(socket);
      daemon.stdin.destroy();
      daemon.stdout.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const trust = (key: string) => writeFileSync(file('known_hosts'), `[127.0.0.1]:${port} ${key}`);
  trust(hostKey);
  writeFileSync(
    file('ssh_config'),
    `Host ${SSH_ALIAS}
  HostName 127.0.0.1
  Port ${port}
  IdentityFile ${file('user_key')}
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile ${file('known_hosts')}
  GlobalKnownHostsFile none
  # What people set for their interactive logins must not get in the way.
  RequestTTY force
  RemoteCommand echo interactive
  ControlMaster auto
  ControlPath ${file('shared')}
  ControlPersist 60
`,
  );
  // ssh finds its configuration by the user database and not by HOME.
  writeScript(file('local-bin'), 'ssh', `exec '${locate('ssh')}' -F '${file('ssh_config')}' "$@"`);

  const cut = () => {
    isDown = true;
    for (const socket of lines.keys()) socket.resetAndDestroy();
  };
  return {
    /** Put this first on PATH, and `ssh` is the real client with the test's configuration. */
    clientBin: file('local-bin'),
    /** First on the PATH of a login. */
    remoteBin: file('remote-bin'),
    openLines: () => lines.size,
    cut,
    /** The open lines stay open and carry nothing more, as when a cable is pulled. */
    silence() {
      for (const [socket, answers] of lines) {
        socket.unpipe();
        answers.unpipe();
      }
    },
    mend() {
      isDown = false;
    },
    /** Takes `watchdeck` off the PATH of a login, and returns the folder that holds it. */
    hideProgram() {
      configure(file('no-programs'));
      return file('remote-bin');
    },
    trustHostKey: () => trust(hostKey),
    forgetHostKey: () => writeFileSync(file('known_hosts'), ''),
    trustAnotherHostKey: () => trust(makeKey(file('other_key'))),
    revokeUserKey: () => writeFileSync(file('authorized_keys'), ''),
    close() {
      cut();
      server.close();
    },
  };
}
