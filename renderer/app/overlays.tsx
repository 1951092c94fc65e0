import type { ReactElement } from 'react';
import { FullOutput } from '../features/full-output/full-output';
import { RequestedDialog } from './requested-dialog';
import { Toasts } from './toasts';

/** What is drawn over every screen. Each part shows itself when its store says so. */
export function Overlays(): ReactElement {
  return (
    <>
      <FullOutput />
      <RequestedDialog />
      <Toasts />
    </>
  );
}
