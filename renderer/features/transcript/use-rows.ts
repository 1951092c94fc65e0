import { foldBoundary, foldEntries } from '@shared/transcript/groups';
import { projectEntries } from '@shared/transcript/project';
import type { Row } from '@shared/transcript/rows';
import { useMemo, useState } from 'react';
import { useDisclosure } from '../../stores/disclosure';
import type { TranscriptWindow } from '../../stores/transcript-window';

/** The rows to draw. No more of them fold while the operator is reading above the end. */
export function useRows(host: string, held: TranscriptWindow, following: boolean): Row[] {
  const { open, touched, folding } = useDisclosure();
  const entries = useMemo(() => projectEntries(held.events, held.executions), [held]);
  const latestBoundary = foldBoundary(entries);
  const [boundary, setBoundary] = useState(latestBoundary);
  if (following && boundary !== latestBoundary) setBoundary(latestBoundary);

  return useMemo(() => {
    const prefix = `${host} `;
    const openKeys = new Set(
      open.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length)),
    );
    return foldEntries(entries, {
      before: folding ? boundary : 0,
      isOpen: (key) => openKeys.has(key),
      keep: touched,
    });
  }, [host, entries, open, touched, folding, boundary]);
}
