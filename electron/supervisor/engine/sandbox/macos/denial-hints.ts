import type { Execution, Hint } from '@shared/execution';
import type { Boundary } from '../hints/failure';
import { makeHint } from '../hints/hint';
import { confinedHints, mayHaveFailed, onlyShowsText } from '../hints/hints';
import { pathsIn } from '../hints/named-paths';
import { PROXY_HINT_KINDS } from '../hints/network-hints';
import { grantRequest } from '../hints/requests';
import { accessTo } from '../mount-plan';
import { entryAt } from '../real-path';

/** Seatbelt refuses everything with this one error. */
const DENIAL = /operation not permitted|\bEPERM\b/gi;
const MAX_DENIALS = 20;

const LISTENING = /\b(listen|bind)\b/i;
const CONNECTING = /\b(connect(ion)?|dial)\b/i;
const ADDRESS = /\b\d+(\.\d+){3}\b/;
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::|\/|"?,? port )(\d{2,5})\b/;
/** curl does not say why a connection failed. */
const CURL_FAILURE = /\bfailed to connect to\b/i;

function isDenial(line: string): boolean {
  return line.search(DENIAL) >= 0;
}

/** Words a denial as Linux would for the same path, so that one set of hints serves both. */
function inLinuxWords(line: string, cwd: string, { plan }: Boundary): string {
  const paths = pathsIn({ output: line, cwd }, /./);
  const isClosed = paths.some(
    (path) => accessTo(plan, path) === 'hidden' || entryAt(path)?.isSocket(),
  );
  if (isClosed) return line.replace(DENIAL, 'Permission denied');
  const isNetwork = LISTENING.test(line) || CONNECTING.test(line);
  if (isNetwork && !line.includes('/')) return line;
  return line.replace(DENIAL, 'Read-only file system');
}

function portHint(lines: string[], { authority }: Boundary): Hint | undefined {
  const { network } = authority.grants;
  if (network === true) return undefined;
  const wholeNetwork = grantRequest({ network: true });
  const refused = lines.filter((line) => isDenial(line) || CURL_FAILURE.test(line));
  if (refused.some((line) => LISTENING.test(line) && !line.includes('/'))) {
    const cause = 'On macOS a confined command cannot listen on a port without the whole network.';
    return makeHint('network', cause, wholeNetwork);
  }
  const port = LOCAL_PORT.exec(refused.join('\n'))?.[1];
  if (port === undefined) {
    const cause = 'This sandbox lets no connection out, but through a proxy in $HTTPS_PROXY.';
    const hasTried = refused.some((line) => CONNECTING.test(line) && ADDRESS.test(line));
    return hasTried ? makeHint('network', cause, wholeNetwork) : undefined;
  }
  if (network !== false && network.includes(`localhost:${port}`)) return undefined;
  const request = grantRequest({ network: [`localhost:${port}`] });
  return makeHint('network', `localhost:${port} is closed to this sandbox.`, request);
}

/** Names what a command under Seatbelt lacked, and the exact request that gives it. */
export function denialHints(execution: Execution, output: string, boundary: Boundary): Hint[] {
  const lines = output.split('\n');
  const latest = new Set(lines.filter(isDenial).slice(-MAX_DENIALS));
  const reworded = lines.map((line) =>
    latest.has(line) ? inLinuxWords(line, execution.cwd, boundary) : line,
  );
  const hints = confinedHints(execution, reworded.join('\n'), { ...boundary, lacksGitGate: true });
  const proxyKinds = Object.values(PROXY_HINT_KINDS);
  const isExplained = [...hints, ...execution.hints].some(({ kind }) => proxyKinds.includes(kind));
  if (isExplained || !mayHaveFailed(execution) || onlyShowsText(execution.command)) return hints;
  const port = portHint(lines, boundary);
  return port ? [port] : hints;
}
