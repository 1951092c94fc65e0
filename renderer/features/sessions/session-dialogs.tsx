import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER } from '@shared/session';
import { type ReactElement, useState } from 'react';
import { useAllLive } from '../../stores/across-hosts';
import { attempt, call } from '../../stores/api';
import { stopExecution, updateSession } from '../../stores/controls';
import { closeDialog } from '../../stores/dialogs';
import { useSession, useSessionName } from '../../stores/hosts';
import type { Selection, SessionRef } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { Dialog, FormDialog } from '../../ui/dialog';
import { Field, Select, TextArea, TextInput } from '../../ui/fields';
import { isChord } from '../../ui/keys';
import { SessionName } from '../hosts/session-name';
import { ProcessTable } from '../processes/process-table';

export function RenameDialog({ session }: { session: SessionRef }): ReactElement {
  const [name, setName] = useState(useSessionName(session.host, session.sessionId));
  const isBlank = name.trim() === '';
  return (
    <FormDialog
      title="Rename session"
      submitLabel="Rename"
      onClose={closeDialog}
      onSubmit={async () => !isBlank && updateSession(session, { name })}
    >
      <Field label="Name" hint={isBlank && 'A name needs more than spaces.'}>
        <TextInput required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

export function MessageDialog({ to }: { to: Selection }): ReactElement {
  const { host, sessionId } = to;
  const session = useSession(host, sessionId);
  const [owner, setOwner] = useState(to.owner ?? ROOT_OWNER);
  const [text, setText] = useState('');
  const owners = [...new Set([ROOT_OWNER, ...(session?.owners ?? [])])];
  const hint =
    session?.client?.wake === 'push'
      ? 'It wakes the agent if that is idle.'
      : 'The agent gets it with its next tool result, or as soon as it calls Wait.';
  return (
    <FormDialog
      title={
        <>
          Message to <SessionName host={host} sessionId={sessionId} />
        </>
      }
      submitLabel="Send"
      onClose={closeDialog}
      onSubmit={() =>
        attempt(call(host, 'sessions.send', { session_id: sessionId, owner, text }), 'Message sent')
      }
    >
      <Field label="Message" hint={hint}>
        <TextArea
          required
          maxLength={MAX_MESSAGE_CHARS}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) =>
            isChord(event, 'Mod+Enter') && event.currentTarget.form?.requestSubmit()
          }
        />
      </Field>
      {owners.length > 1 && (
        <Field label="Agent">
          <Select value={owner} onChange={(event) => setOwner(event.target.value)}>
            {owners.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}

interface OlderAuthorityProps {
  host: string;
  executions: Execution[];
}

/** After a session is tightened: what still runs with the reach that it was started with. */
export function OlderAuthorityDialog({ host, executions }: OlderAuthorityProps): ReactElement {
  const ids = new Set(executions.map((execution) => execution.execution_id));
  const holders = useAllLive().filter(
    (live) => live.host === host && ids.has(live.item.execution_id),
  );
  function stopThem(): void {
    for (const { item } of holders) stopExecution({ host, executionId: item.execution_id });
    closeDialog();
  }
  const footer = (
    <>
      <Button autoFocus onClick={closeDialog}>
        Let them run
      </Button>
      <Button variant="danger" disabled={holders.length === 0} onClick={stopThem}>
        Stop them
      </Button>
    </>
  );
  return (
    <Dialog
      title="These hold the older authority"
      size="large"
      footer={footer}
      onClose={closeDialog}
    >
      <div className="stack">
        <p className="muted">
          New and queued commands follow the new settings. A running command keeps the reach that it
          started with until it ends.
        </p>
        {holders.length > 0 ? (
          <ProcessTable label="Commands with older authority" processes={holders} />
        ) : (
          <p>All of them have ended.</p>
        )}
      </div>
    </Dialog>
  );
}
