import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { OperatorLink } from '@shared/api/operator-api';
import { toFailure, WatchdeckError } from '@shared/errors';
import type { Clock } from '../../supervisor/base/runtime/clock';
import { operatorLinkOver } from '../operator-client';
import { type CarrierEnd, explainCarrierEnd } from './carrier-failure';
import { awaitGreeting } from './greeting';
import type { RemoteHost } from './host-book';

/** Long enough to log in and to start a supervisor there. */
const DIAL_TIMEOUT_MS = 45_000;
const KEPT_STDERR_CHARS = 8000;

/**
 * No terminal, no prompt that nobody would see, and none of the forwarded ports or the remote
 * command that the user's entry for interactive logins may set. It joins a shared connection and
 * never becomes one, as the user's own logins would end with it. All else is the user's own.
 */
const SSH_OPTIONS = [
  '-T',
  '-x',
  '-oBatchMode=yes',
  '-oClearAllForwardings=yes',
  '-oControlMaster=no',
  '-oRemoteCommand=none',
];

/** nvm and `~/.local/bin` are put on PATH by a profile, which ssh does not read for a command. */
const THROUGH_LOGIN_SHELL = `"$SHELL" -i -l -c 'exec watchdeck host relay'`;
/** These failures come from a Watchdeck that was found. */
const OWN_FAILURES = new Set(['host_not_serving', 'version_mismatch']);

export interface DialOptions {
  env: NodeJS.ProcessEnv;
  clock: Clock;
  signal?: AbortSignal;
}

function spawnCarrier(
  host: RemoteHost,
  relay: string,
  env: NodeJS.ProcessEnv,
): ChildProcessWithoutNullStreams {
  const options = { env, detached: process.platform !== 'win32', windowsHide: true };
  return host.destination === undefined
    ? spawn(`${host.command} ${relay}`, { ...options, shell: true })
    : spawn('ssh', [...SSH_OPTIONS, '--', host.destination, relay], options);
}

/** Ends the whole group, so that a shell's child or a `ProxyCommand` does not linger. */
function hangUp(child: ChildProcessWithoutNullStreams): void {
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  try {
    process.kill(-child.pid, 'SIGTERM');
  } catch {
    child.kill();
  }
}

function watchEnd(child: ChildProcessWithoutNullStreams): Promise<CarrierEnd | Error> {
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR_CHARS);
  });
  // A write to a carrier that has gone fails, and its end says why.
  child.stdin.on('error', () => undefined);
  return new Promise((resolve) => {
    child.on('error', resolve).once('close', (status) => resolve({ status, stderr }));
  });
}

async function shakeHands(
  host: RemoteHost,
  child: ChildProcessWithoutNullStreams,
): Promise<OperatorLink> {
  const ended = watchEnd(child);
  const greeting = await awaitGreeting(child.stdout);
  if (greeting === 'greeted') {
    const link = operatorLinkOver(child.stdout, child.stdin);
    child.stdout.resume();
    return link;
  }
  if (greeting === 'chatter') {
    throw new WatchdeckError(
      'host_unreachable',
      `What answers on ${host.name} is not Watchdeck. Check the host's command and program.`,
    );
  }
  const end = await ended;
  if (!(end instanceof Error)) throw explainCarrierEnd(host, end);
  throw new WatchdeckError(
    'carrier_missing',
    `Could not run ssh (${end.message}). Install the OpenSSH client on this machine.`,
  );
}

async function dial(host: RemoteHost, relay: string, options: DialOptions): Promise<OperatorLink> {
  options.signal?.throwIfAborted();
  const child = spawnCarrier(host, relay, options.env);
  options.signal?.addEventListener('abort', () => hangUp(child), { once: true });
  let timedOut = false;
  const timer = options.clock.after(DIAL_TIMEOUT_MS, () => {
    timedOut = true;
    hangUp(child);
  });
  try {
    const link = await shakeHands(host, child);
    link.onClose(() => hangUp(child));
    return link;
  } catch (error) {
    hangUp(child);
    if (!timedOut) throw error;
    throw new WatchdeckError(
      'host_unreachable',
      `${host.name} did not answer within ${DIAL_TIMEOUT_MS / 1000} s. Check the network and the host.`,
    );
  } finally {
    timer.cancel();
  }
}

/** Reaches a host's supervisor through ssh or its stand-in. The carrier ends with the link. */
export async function dialRemote(host: RemoteHost, options: DialOptions): Promise<OperatorLink> {
  try {
    return await dial(host, `${host.program ?? 'watchdeck'} host relay`, options);
  } catch (error) {
    const isPlainSsh = host.destination !== undefined && host.program === undefined;
    if (!isPlainSsh || toFailure(error).code !== 'host_program_missing') throw error;
    return dial(host, THROUGH_LOGIN_SHELL, options).catch((second: unknown) => {
      throw OWN_FAILURES.has(toFailure(second).code) ? second : error;
    });
  }
}
