import type { ReactElement } from 'react';
import { useAllCards } from '../../stores/across-hosts';
import type { ExecutionRef } from '../../stores/navigation';
import { Button } from '../../ui/button';
import { goToCard } from './inbox-store';

/** A link from an execution to the card that it waits on, if it waits on one. */
export function ShowCard({ host, executionId }: ExecutionRef): ReactElement | null {
  const card = useAllCards().find(
    (open) =>
      open.host === host && 'execution_id' in open.item && open.item.execution_id === executionId,
  );
  if (!card) return null;
  return (
    <Button variant="link" onClick={() => goToCard(card.key)}>
      Show card
    </Button>
  );
}
