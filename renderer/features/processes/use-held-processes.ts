import type { Execution } from '@shared/execution';
import { type ComponentProps, useEffect, useRef, useState } from 'react';
import type { Hosted } from '../../stores/across-hosts';

export interface ProcessSlot extends Hosted<Execution> {
  /** It is over, and only holds its place. */
  ended?: boolean;
}

export interface HeldProcesses {
  slots: ProcessSlot[];
  /** How many have started that are not shown yet. */
  unseen: number;
  showUnseen(): void;
  /** For the element that holds the rows. */
  pointerProps: ComponentProps<'div'>;
}

/** While the pointer is over the rows none comes or goes, so Stop always stops what it showed. */
export function useHeldProcesses(processes: Hosted<Execution>[]): HeldProcesses {
  const [held, setHeld] = useState<Hosted<Execution>[]>();
  const rows = useRef<HTMLDivElement>(null);
  const isHeld = held !== undefined;
  // React misses the pointer's leaving where the button under it has just been removed.
  useEffect(() => {
    if (!isHeld) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const release = ({ target }: PointerEvent): void => {
      if (!rows.current?.contains(target as Node)) setHeld(undefined);
    };
    document.addEventListener('pointermove', release, options);
    document.documentElement.addEventListener('pointerleave', release, options);
    return () => listening.abort();
  }, [isHeld]);

  const live = new Map(processes.map((process) => [process.key, process]));
  const slots = held?.map(
    (process): ProcessSlot => live.get(process.key) ?? { ...process, ended: true },
  );
  const shown = slots?.filter((slot) => !slot.ended).length ?? processes.length;
  return {
    slots: slots ?? processes,
    unseen: processes.length - shown,
    showUnseen: () => setHeld(undefined),
    pointerProps: {
      ref: rows,
      onPointerMove: () =>
        setHeld((earlier) => earlier ?? (processes.length > 0 ? processes : undefined)),
    },
  };
}
