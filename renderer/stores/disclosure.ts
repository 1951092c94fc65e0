import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const MAX_REMEMBERED = 2000;

interface Disclosure {
  /** Open sections as `HOST KEY`, oldest first. Everything else is collapsed. */
  open: string[];
  /** The section last toggled, which must not fold away under the pointer. */
  touched: string | undefined;
  /** Whether older routine rows fold into activity groups. */
  folding: boolean;
}

/** What the operator has opened. It outlasts progress, settlement, scrolling and a reload. */
export const useDisclosure = create<Disclosure>()(
  persist((): Disclosure => ({ open: [], touched: undefined, folding: true }), {
    name: 'disclosure',
    partialize: ({ open, folding }) => ({ open, folding }),
  }),
);

export function useIsOpen(host: string, key: string): boolean {
  return useDisclosure(({ open }) => open.includes(`${host} ${key}`));
}

export function openSection(host: string, key: string): void {
  const name = `${host} ${key}`;
  useDisclosure.setState(({ open }) => ({
    open: [...open.filter((other) => other !== name), name].slice(-MAX_REMEMBERED),
    touched: key,
  }));
}

export function closeSections(host: string, keys: readonly string[]): void {
  const names = new Set(keys.map((key) => `${host} ${key}`));
  useDisclosure.setState(({ open }) => ({
    open: open.filter((name) => !names.has(name)),
    touched: keys[0],
  }));
}

export function toggleSection(host: string, key: string): void {
  if (useDisclosure.getState().open.includes(`${host} ${key}`)) closeSections(host, [key]);
  else openSection(host, key);
}

export function toggleFolding(): void {
  useDisclosure.setState(({ folding }) => ({ folding: !folding }));
}
