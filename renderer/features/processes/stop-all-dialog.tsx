import { formatCount } from '@shared/display/quantities';
import type { ReactElement } from 'react';
import { useAllLive } from '../../stores/across-hosts';
import { stopAll } from '../../stores/controls';
import { closeDialog } from '../../stores/dialogs';
import type { SessionRef } from '../../stores/navigation';
import { FormDialog } from '../../ui/dialog';

export function StopAllDialog({ session }: { session: SessionRef | undefined }): ReactElement {
  const affected = useAllLive().filter(
    ({ host, item }) =>
      !session || (host === session.host && item.session_id === session.sessionId),
  );
  return (
    <FormDialog
      title={session ? 'Stop everything in this session?' : 'Stop everything?'}
      submitLabel="Stop all"
      danger
      onClose={closeDialog}
      onSubmit={() => stopAll(session).then(() => true)}
    >
      <p>
        This ends {formatCount(affected.length, 'live execution')}, monitors and durable jobs
        included, and withdraws open cards. Their output is kept. To hold back new commands too, use
        Pause.
      </p>
    </FormDialog>
  );
}
