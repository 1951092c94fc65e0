import { shortenPathsIn } from '@shared/display/paths';
import type { ReactElement } from 'react';
import { useHosts } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';

/** A supervisor's sentence, with its paths as `~/...`. It may quote an agent, so it stays text. */
export function HostText({ host, text }: { host: string; text: string }): ReactElement {
  const home = useHosts(({ states }) => states.get(host)?.status.home);
  return <AgentText text={shortenPathsIn(text, home)} />;
}
