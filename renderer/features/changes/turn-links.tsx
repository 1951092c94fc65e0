import { CHANGES_TOPIC } from '@shared/api/changes';
import { formatCount } from '@shared/display/quantities';
import type { ReactElement } from 'react';
import { openDialog } from '../../stores/dialogs';
import { reviewChanges, useNavigation } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';

interface TurnProps {
  host: string;
  turnId: string;
}

function useChangedFiles({ host, turnId }: TurnProps, session_id: string): number {
  const turns = useQuery(host, 'changes.turns', { session_id }, { topic: CHANGES_TOPIC }).data;
  return turns?.find(({ id }) => id === turnId)?.files ?? 0;
}

/** For a turn of the selected session. It is absent while the turn has changed nothing. */
export function UndoTurnLink(turn: TurnProps): ReactElement | null {
  const sessionId = useNavigation(({ selection }) => selection?.sessionId ?? '');
  if (useChangedFiles(turn, sessionId) === 0) return null;
  return (
    <Button
      variant="link"
      onClick={() => openDialog({ type: 'undo', host: turn.host, id: turn.turnId })}
    >
      Undo this turn
    </Button>
  );
}

export function ReviewTurnLink({
  sessionId,
  ...turn
}: TurnProps & { sessionId: string }): ReactElement | null {
  const files = useChangedFiles(turn, sessionId);
  if (files === 0) return null;
  return (
    <Button
      variant="link"
      onClick={() => reviewChanges({ host: turn.host, sessionId }, turn.turnId)}
    >
      Review {formatCount(files, 'file')}
    </Button>
  );
}
