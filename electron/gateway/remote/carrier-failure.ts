import { stripVTControlCharacters } from 'node:util';
import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import { WatchdeckError } from '@shared/errors';
import type { RemoteHost } from './host-book';

const MAX_QUOTED_CHARS = 300;
const SHELL_NOT_FOUND = 127;
/** Version managers put Node on the PATH of interactive shells only. */
const NODE_MISSING = /env: \W?node\W?: /;
/** How the command line at the far end begins a complaint of its own. */
const OWN_COMPLAINT = 'watchdeck: ';

export interface CarrierEnd {
  status: number | null;
  stderr: string;
}

/** The last thing that the carrier said, as one harmless line. */
function lastWords(stderr: string): string {
  const lines = stripVTControlCharacters(stderr)
    .trim()
    .split(/[\r\n]+/);
  const last = lines.at(-1) ?? '';
  return [...revealHiddenCharacters(last)].slice(-MAX_QUOTED_CHARS).join('');
}

/** Says why a carrier ended before Watchdeck answered, and what to do about it. */
export function explainCarrierEnd(host: RemoteHost, end: CarrierEnd): WatchdeckError {
  const target = host.destination ?? host.name;
  const byHand = host.command ?? `ssh ${target}`;
  const addAgain = `watchdeck host add ${host.name} ... --program`;
  const words = lastWords(end.stderr);
  const quote = words === '' ? '' : ` (${words})`;

  if (end.stderr.includes('REMOTE HOST IDENTIFICATION HAS CHANGED')) {
    return new WatchdeckError(
      'host_key_changed',
      `The host key of ${target} has changed, so ssh refused it. Someone may be intercepting the connection. Run "${byHand}" in a terminal for the details.`,
    );
  }
  if (end.stderr.includes('Host key verification failed')) {
    return new WatchdeckError(
      'host_key_unknown',
      `The host key of ${target} is not known yet. Run "${byHand}" in a terminal once, check the fingerprint and accept it.`,
    );
  }
  if (/Permission denied \(|Too many authentication failures/.test(end.stderr)) {
    return new WatchdeckError(
      'host_login_refused',
      `${target} refused the login${quote}. Watchdeck cannot type a password: load a key with "ssh-add", so that "${byHand}" asks nothing.`,
    );
  }
  if (NODE_MISSING.test(words)) {
    return new WatchdeckError(
      'host_program_missing',
      `Watchdeck on ${target} needs Node, which this login does not find${quote}. Remove the host, and add it with "${addAgain} '/path/to/node /path/to/watchdeck'".`,
    );
  }
  if (end.status === SHELL_NOT_FOUND || end.stderr.includes('executable file not found')) {
    return new WatchdeckError(
      'host_program_missing',
      `A command was not found${quote}. Install Watchdeck on ${target}, or remove the host and add it with "${addAgain} /path/to/watchdeck".`,
    );
  }
  if (/unknown command '(host|relay)'/.test(end.stderr)) {
    return new WatchdeckError(
      'version_mismatch',
      `Watchdeck on ${target} is too old to attach to. Install the same version on both machines.`,
    );
  }
  if (words.startsWith(OWN_COMPLAINT)) {
    const complaint = words.slice(OWN_COMPLAINT.length);
    return new WatchdeckError('host_not_serving', `On ${target}: ${complaint}`);
  }
  return new WatchdeckError(
    'host_unreachable',
    `Could not reach Watchdeck on ${target}${quote}. Check that "${byHand}" works in a terminal.`,
  );
}
