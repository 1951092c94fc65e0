import type { Execution } from '@shared/execution';
import { type ComponentProps, useRef, useState } from 'react';
import type { Hosted } from '../../stores/across-hosts';
import { usePointerLeft } from '../../ui/use-pointer-left';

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
  usePointerLeft(rows, held !== undefined, () => setHeld(undefined));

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
