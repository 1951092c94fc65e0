import { formatMoment } from '@shared/display/quantities';
import type { Session } from '@shared/session';
import { describeTokens } from '@shared/transcript/turn-wording';
import { Info } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText } from '../../ui/agent-text';
import { IconButton } from '../../ui/button';
import { Fact, Facts } from '../../ui/facts';
import { Popover } from '../../ui/menu';

/** Which client it is, what it can do around Watchdeck, and what its commands do not get. */
export function SessionAbout({ host, session }: { host: string; session: Session }): ReactElement {
  const { id, client, connected, withheld, workspace, task, created_at } = session;
  const shorten = useShortPath(host);
  return (
    <Popover
      label="About this session"
      trigger={<IconButton icon={Info} label="About this session" />}
    >
      <Facts>
        <Fact name="Client">
          <AgentText text={client?.name ?? 'unknown'} /> · {connected ? 'attached' : 'not attached'}
        </Fact>
        {task && (
          <Fact name="Task">
            <AgentText text={task} />
          </Fact>
        )}
        <Fact name="Own shell">
          {client?.own_shell === 'off' ? (
            `${client.routed_shell ? 'routed' : 'off'}, so every command comes through Watchdeck`
          ) : (
            <>
              <span className="toned" data-tone="warning">
                not known to be off.
              </span>{' '}
              It may run commands that Watchdeck never sees. Start it with{' '}
              <code>watchdeck launch</code>.
            </>
          )}
        </Fact>
        <Fact name="Own tools">
          {client?.confined
            ? "confined, with its hooks and MCP servers. They have the host's network"
            : 'outside the sandbox, like its hooks and MCP servers'}
        </Fact>
        {client?.not_carried?.map((loss) => (
          <Fact key={loss} name="Not carried">
            <span className="toned" data-tone="warning">
              <AgentText text={loss} />
            </span>
          </Fact>
        ))}
        <Fact name="Waking">
          {client?.wake === 'push'
            ? 'Watchdeck wakes it when it is idle'
            : 'only when it calls Wait, or with its next tool result'}
        </Fact>
        {session.tokens && <Fact name="Used">{describeTokens(session.tokens)}</Fact>}
        <Fact name="Withheld">
          {withheld.length === 0 ? (
            'no environment variables'
          ) : (
            <code>
              <AgentText text={withheld.join(', ')} />
            </code>
          )}
        </Fact>
        <Fact name="Workspace">
          <code>
            <AgentText text={shorten(workspace)} />
          </code>
        </Fact>
        <Fact name="Opened">{formatMoment(created_at)}</Fact>
        <Fact name="Id">
          <code>{id}</code>
        </Fact>
      </Facts>
    </Popover>
  );
}
