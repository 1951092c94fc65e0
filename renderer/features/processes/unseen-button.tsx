import type { ReactElement } from 'react';
import { Button } from '../../ui/button';
import type { HeldProcesses } from './use-held-processes';

/** Says that rows have not come in, because the pointer holds the list still. */
export function UnseenButton({ unseen, showUnseen }: HeldProcesses): ReactElement | null {
  if (unseen === 0) return null;
  return (
    <Button variant="link" onClick={showUnseen}>
      Show {unseen} new
    </Button>
  );
}
