import { readFileSync } from 'node:fs';
import type { Hint } from '@shared/execution';
import type { Failure } from './failure';
import { makeHint } from './hint';
import { grantRequest } from './requests';

/** Each is a tool's own wording for a failed look-up or a missing route, and nothing looser. */
const NETWORK_ERRORS = [
  /\b(could not|couldn't|unable to) resolve (host(name)?|proxy)\b/i,
  /\bfailure (in name resolution|resolving ')/i,
  /\bname or service not known\b|\bnodename nor servname provided\b/i,
  /\bnetwork is unreachable\b/i,
  /\b(getaddrinfo|connect|code:?|errno:?|error) ['(]?(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b/,
  /\bdial (tcp|udp)\S*:? lookup \S+/,
  /\bfailed to lookup address information\b/,
  /\bjava\.net\.UnknownHostException\b|: Unknown host \S+/,
];

export const REFUSED_ERROR =
  /\bECONNREFUSED\b|\bconnection refused\b|\b(couldn't|could not|can't|failed to) connect to\b/i;

const PORT = /(?::|\bport[ =]|\/dev\/tcp\/[^/\s]+\/|["'], ?)(\d{2,5})\b/g;
const LISTENING_PORT = /^ *\d+: [\dA-F]+:([\dA-F]{4}) \S+ 0A /gm;

/** The kinds of hint that the proxy puts on a command while it runs. */
export const PROXY_HINT_KINDS = {
  refused: 'network',
  failed: 'host_unreachable',
  waiting: 'host_card',
};

export const NETWORK_REQUEST = `${grantRequest({ network: true })} A list in place of true, such as ["example.com", "localhost:5432"], opens only those hosts and is easier to approve.`;

function portsOfHost(): number[] {
  return ['tcp', 'tcp6'].flatMap((table) => {
    try {
      const rows = readFileSync(`/proc/net/${table}`, 'utf8').matchAll(LISTENING_PORT);
      return [...rows].map(([, port = '']) => Number.parseInt(port, 16));
    } catch {
      return [];
    }
  });
}

/** A refusal is the sandbox's doing only where this machine has a server on that port. */
function refusedHostPort({ output, command }: Failure): number | undefined {
  if (!REFUSED_ERROR.test(output)) return undefined;
  const portsIn = (text: string): number[] =>
    [...text.matchAll(PORT)].map(([, port]) => Number(port));
  const refusals = output.split('\n').filter((line) => REFUSED_ERROR.test(line));
  const named = portsIn(refusals.join('\n'));
  const served = portsOfHost();
  // Some tools give the address on another line, or not at all.
  const candidates = named.length > 0 ? named : portsIn(`${command}\n${output}`);
  return candidates.find((port) => served.includes(port));
}

export function networkHint(failure: Failure): Hint | undefined {
  const { network } = failure.authority.grants;
  if (network === true) return undefined;
  const wholeNetwork = grantRequest({ network: true });
  if (NETWORK_ERRORS.some((error) => error.test(failure.output))) {
    if (network === false) {
      return makeHint('network', 'The network is off in this sandbox.', NETWORK_REQUEST);
    }
    return makeHint(
      'network',
      'The granted hosts are reached only through the proxy in $HTTPS_PROXY, and no name resolves in this sandbox.',
      `Point the program at that proxy. One that cannot use it, such as ssh, needs the whole network. ${wholeNetwork}`,
    );
  }
  const port = refusedHostPort(failure);
  if (port === undefined) return undefined;
  const limit =
    network === false
      ? 'The network is off in this sandbox'
      : 'The granted hosts are reached only through the proxy in $HTTPS_PROXY';
  return makeHint(
    'network',
    `${limit}, and localhost has only the servers that this session runs. The one on port ${port} runs outside it.`,
    `${wholeNetwork} For a server on localhost, ["localhost:${port}"] in place of true is enough, and is easier to approve.`,
  );
}
