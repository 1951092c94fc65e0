import type { RehearsalState } from '@shared/api/rehearsals';
import { toFailure } from '@shared/errors';
import { FlaskConical } from 'lucide-react';
import type { ReactElement } from 'react';
import { call } from '../../stores/api';
import { useIsConnected } from '../../stores/hosts';
import { showToast } from '../../stores/toasts';
import { Button } from '../../ui/button';

const PURPOSE = 'Run it where nothing real can change, and see what it does';

interface RehearseButtonProps {
  host: string;
  cardId: string;
  state: RehearsalState | undefined;
}

export function RehearseButton({ host, cardId, state }: RehearseButtonProps): ReactElement {
  const connected = useIsConnected(host);
  const obstacle = state?.state === 'unavailable' ? state.reason : undefined;

  function rehearse(): void {
    call(host, 'rehearsals.run', { id: cardId }).catch((error: unknown) => {
      const { code, message } = toFailure(error);
      // The card itself shows a rehearsal that failed, and one that ended with it needs no word.
      if (!['rehearsal_failed', 'unknown_card'].includes(code)) showToast('info', message);
    });
  }

  return (
    <Button
      icon={FlaskConical}
      title={obstacle ?? PURPOSE}
      disabled={!connected}
      aria-disabled={obstacle !== undefined || state?.state === 'running'}
      onClick={rehearse}
    >
      Rehearse
    </Button>
  );
}
