import { runsDirect } from '@shared/session';
import type { ReactElement } from 'react';
import { updateSession } from '../../stores/controls';
import type { SessionChanges } from '../../stores/dialogs';
import { closeDialog } from '../../stores/dialogs';
import { useSession, useShortPath } from '../../stores/hosts';
import type { SessionRef } from '../../stores/navigation';
import { AgentText } from '../../ui/agent-text';
import { Callout } from '../../ui/callout';
import { FormDialog } from '../../ui/dialog';
import { SessionName } from '../hosts/session-name';
import { MODE_CHOICES, TIER_CHOICES } from './policy-choices';

interface WidenDialogProps {
  session: SessionRef;
  changes: SessionChanges;
}

export function WidenDialog({ session: ref, changes }: WidenDialogProps): ReactElement | null {
  const session = useSession(ref.host, ref.sessionId);
  const shorten = useShortPath(ref.host);
  if (!session) return null;
  const { mode = session.mode, tier = session.tier, unpin_tier } = changes;
  const tier_pinned = !unpin_tier && (session.tier_pinned || changes.tier !== undefined);
  const losesSandbox = runsDirect({ mode, tier, tier_pinned });
  const choice = changes.mode
    ? MODE_CHOICES.find(({ value }) => value === mode)
    : TIER_CHOICES.find(({ value }) => value === changes.tier);
  return (
    <FormDialog
      title={
        <>
          Give <SessionName {...ref} /> more reach?
        </>
      }
      submitLabel={choice ? `Change to ${choice.label}` : 'Unpin'}
      danger={losesSandbox}
      onClose={closeDialog}
      onSubmit={() => updateSession(ref, changes)}
    >
      <p className="muted">
        <AgentText
          text={[session.client?.name, shorten(session.workspace), session.branch]
            .filter(Boolean)
            .join(' · ')}
        />
      </p>
      <p>
        {choice
          ? `${choice.label}: ${choice.description}.`
          : 'It goes back to the default tier, which may be wider.'}
      </p>
      {losesSandbox && <Callout tone="danger">Its commands will run with no sandbox.</Callout>}
    </FormDialog>
  );
}
