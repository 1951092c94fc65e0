import { HOST_CARDS_TOPIC } from '@shared/api/network';
import { Globe, GlobeLock } from 'lucide-react';
import type { ReactElement } from 'react';
import { attempt, call } from '../../stores/api';
import { useSession } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { MenuItem } from '../../ui/menu';

interface HostCardSwitch {
  enabled: boolean;
  toggle(): void;
}

/** Undefined where the session can have no such cards. */
function useHostCardSwitch({ host, sessionId }: SessionRef): HostCardSwitch | undefined {
  const session = useSession(host, sessionId);
  const options = { topic: HOST_CARDS_TOPIC, version: session?.tier };
  const { data } = useQuery(host, 'hostCards.get', { session_id: sessionId }, options);
  if (session === undefined || !data?.available) return undefined;
  const { enabled } = data;
  const input = { workspace: session.workspace, enabled: !enabled };
  const confirmation = `Host cards are ${enabled ? 'off' : 'on'} in this workspace`;
  return { enabled, toggle: () => void attempt(call(host, 'hostCards.set', input), confirmation) };
}

/** What a confined command with no grant gets of the network. */
export function NetworkBadge(session: SessionRef): ReactElement {
  const asks = useHostCardSwitch(session)?.enabled;
  return <Badge>{asks ? 'asks for hosts' : 'network off'}</Badge>;
}

/** Follows the hint of a command that lacked the network. */
export function HostCardOffer(session: SessionRef): ReactElement | null {
  const cards = useHostCardSwitch(session);
  if (cards === undefined || cards.enabled) return null;
  return (
    <Callout tone="info" action={<Button onClick={cards.toggle}>Ask me for hosts</Button>}>
      In this workspace, a connection to a new host can wait for your answer instead of failing.
    </Callout>
  );
}

export function HostCardMenuItem(session: SessionRef): ReactElement | null {
  const cards = useHostCardSwitch(session);
  if (cards === undefined) return null;
  return (
    <MenuItem icon={cards.enabled ? GlobeLock : Globe} onSelect={cards.toggle}>
      {cards.enabled ? 'Stop asking for hosts here' : 'Ask for hosts in this workspace'}
    </MenuItem>
  );
}
