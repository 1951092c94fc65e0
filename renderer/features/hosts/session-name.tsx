import type { ReactElement } from 'react';
import { onHost, useSessionName } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';

/** A session's name, with its host's where that is another machine. */
export function SessionName({ host, sessionId }: SessionRef): ReactElement {
  const name = useSessionName(host, sessionId);
  return (
    <>
      <AgentText text={name} />
      {onHost(host)}
    </>
  );
}
