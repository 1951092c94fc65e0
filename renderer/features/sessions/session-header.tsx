import type { Session } from '@shared/session';
import { ChevronDown, GitBranch, Pin, PinOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { changePolicy } from '../../stores/controls';
import { useIsConnected, useShortPath } from '../../stores/hosts';
import type { Selection } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Menu, MenuChoices, MenuItem } from '../../ui/menu';
import { SessionName } from '../hosts/session-name';
import { NetworkBadge } from '../network/host-cards';
import { MODE_CHOICES, TIER_CHOICES } from './policy-choices';
import { useHasNoSandbox } from './presence';
import { SessionAbout } from './session-about';
import { SessionMenu } from './session-menu';
import styles from './sessions.module.css';
import { useMarkRead } from './unread';

interface SessionHeaderProps {
  selection: Selection;
  session: Session;
}

export function SessionHeader({ selection, session }: SessionHeaderProps): ReactElement {
  const shorten = useShortPath(selection.host);
  const { mode, tier, tier_pinned, branch, workspace } = session;
  const modeLabel = MODE_CHOICES.find((choice) => choice.value === mode)?.label;
  const offline = !useIsConnected(selection.host);
  const direct = useHasNoSandbox(selection.host, session);
  useMarkRead(selection.host, session);

  return (
    <div className={styles.header}>
      <div className={styles.identity}>
        <h1 className="truncate">
          <SessionName host={selection.host} sessionId={session.id} />
        </h1>
        {selection.owner && <Badge tone="info">{selection.owner}</Badge>}
        {session.demo && <Badge>demo</Badge>}
        {session.client?.confined && (
          <Badge title="Its own file tools, hooks and MCP servers are in a sandbox too">
            client confined
          </Badge>
        )}
        {session.archived && <Badge>archived</Badge>}
        <code className={styles.workspace} title={workspace}>
          <AgentText text={shorten(workspace)} />
        </code>
        {branch && (
          <span className={styles.branch}>
            <GitBranch role="img" aria-label="Branch" />
            <span className="truncate">
              <AgentText text={branch} />
            </span>
          </span>
        )}
      </div>
      <div className={styles.controls}>
        <Menu
          trigger={
            <Button
              variant="chip"
              disabled={offline}
              aria-label={`Mode: ${modeLabel}`}
              data-tone={mode === 'full-access' ? 'danger' : undefined}
            >
              {modeLabel} <ChevronDown aria-hidden />
            </Button>
          }
        >
          <MenuChoices
            label="When you are asked"
            value={mode}
            choices={MODE_CHOICES}
            onChoose={(chosen) => changePolicy(selection, { mode: chosen })}
          />
        </Menu>
        <Menu
          trigger={
            <Button
              variant="chip"
              icon={tier_pinned ? Pin : undefined}
              disabled={offline}
              aria-label={`Tier: ${tier}${tier_pinned ? ', pinned' : ''}`}
              data-tone={tier === 'danger-full-access' ? 'danger' : undefined}
            >
              {tier} <ChevronDown aria-hidden />
            </Button>
          }
        >
          <MenuChoices
            label="What commands can touch"
            value={tier}
            choices={TIER_CHOICES}
            onChoose={(chosen) => changePolicy(selection, { tier: chosen })}
          />
          {tier_pinned && (
            <MenuItem icon={PinOff} onSelect={() => changePolicy(selection, { unpin_tier: true })}>
              Unpin: back to the default tier
            </MenuItem>
          )}
        </Menu>
        <span className={styles.reach}>
          {direct ? <Badge tone="danger">no sandbox</Badge> : <NetworkBadge {...selection} />}
        </span>
        <span className={styles.icons}>
          <SessionAbout host={selection.host} session={session} />
          <SessionMenu selection={selection} session={session} />
        </span>
      </div>
    </div>
  );
}
