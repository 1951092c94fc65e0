import type { Hint } from '@shared/execution';
import type { Failure } from './failure';
import { grantRequest } from './requests';

const NETWORK_ERROR =
  /could(n't| not) resolve|name resolution|name or service not known|network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|no such host|dns error|failed to lookup address|unable to resolve host|UnknownHostException/i;
export const REFUSED_ERROR =
  /ECONNREFUSED|connection refused|(couldn't|could not|failed to) connect/i;

/** The kinds of hint that the proxy puts on a command while it runs. */
export const PROXY_HINT_KINDS = {
  refused: 'network',
  failed: 'host_unreachable',
  waiting: 'host_card',
};

/** For a command that has hosts, and made a connection of its own. */
function pastProxyAdvice(output: string): string | undefined {
  const onlyByProxy = 'The granted hosts are reached only through the proxy in $HTTPS_PROXY';
  const wholeNetwork = `needs the whole network. ${grantRequest({ network: true })}`;
  if (NETWORK_ERROR.test(output)) {
    return `${onlyByProxy}, and no name resolves in this sandbox. Point the program at that proxy. One that cannot use it, such as ssh, ${wholeNetwork}`;
  }
  if (!REFUSED_ERROR.test(output)) return undefined;
  return `${onlyByProxy}, and localhost has only the servers that this session runs, so check first that yours is up. A grant of "localhost:PORT" opens a service of this machine over plain TCP. Any other connection that cannot use the proxy ${wholeNetwork}`;
}

export function networkHint({ output, authority }: Failure): Hint | undefined {
  const { network } = authority.grants;
  if (network === true) return undefined;
  if (network !== false) {
    const text = pastProxyAdvice(output);
    return text === undefined ? undefined : { kind: 'network', text };
  }
  const ask = `${grantRequest({ network: true })} A list in place of true, such as ["example.com", "localhost:5432"], opens only those hosts and is easier to approve.`;
  if (NETWORK_ERROR.test(output)) {
    return { kind: 'network', text: `The network is off in this sandbox. ${ask}` };
  }
  if (!REFUSED_ERROR.test(output)) return undefined;
  return {
    kind: 'network',
    text: `The network is off in this sandbox, and localhost has only the servers that this session runs, so check first that yours is up. Any other server needs a grant. ${ask}`,
  };
}
