import type { ReactElement } from 'react';
import { RequestedDialog } from './requested-dialog';
import { Toasts } from './toasts';

/** What is drawn over every screen. Each part shows itself when its store says so. */
export function Overlays(): ReactElement {
  return (
    <>
      <RequestedDialog />
      <Toasts />
    </>
  );
}
