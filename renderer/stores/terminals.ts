import { create } from 'zustand';
import type { ExecutionRef } from './navigation';

interface Terminals {
  /** In the order in which they were opened. */
  open: ExecutionRef[];
  shown: ExecutionRef | undefined;
  /** Grows with each request to show one, which also takes the keyboard to it. */
  requests: number;
}

export const useTerminals = create<Terminals>(() => ({ open: [], shown: undefined, requests: 0 }));

export function openTerminal(target: ExecutionRef): void {
  useTerminals.setState(({ open, requests }) => {
    const known = open.find(
      ({ host, executionId }) => host === target.host && executionId === target.executionId,
    );
    return {
      open: known ? open : [...open, target],
      shown: known ?? target,
      requests: requests + 1,
    };
  });
}

export function closeShownTerminal(): void {
  useTerminals.setState(({ open, shown }) => {
    const others = open.filter((terminal) => terminal !== shown);
    return { open: others, shown: others.at(-1) };
  });
}
