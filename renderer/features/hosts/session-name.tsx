import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { ReactElement } from 'react';
import { useSessionName } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';

/** A session's name, with its host's where that is another machine. */
export function SessionName({ host, sessionId }: SessionRef): ReactElement {
  const name = useSessionName(host, sessionId);
  return (
    <>
      <AgentText text={name} />
      {host !== LOCAL_HOST && ` on ${host}`}
    </>
  );
}
