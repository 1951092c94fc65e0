import type { KeyboardEvent } from 'react';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** Where the keyboard enters a list: at its current item, or else at the edge of what shows. */
function entryOf(list: HTMLElement, items: HTMLElement[], step: number): HTMLElement | undefined {
  const view = list.getBoundingClientRect();
  const inSight = items.filter((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return top >= view.top && bottom <= view.bottom;
  });
  return items.find((item) => item.hasAttribute('aria-current')) ?? inSight.at(step > 0 ? 0 : -1);
}

/** A key handler for a list: Up and Down move the focus among its `data-item` elements. */
export function moveFocusWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  const list = event.currentTarget;
  const items = [...list.querySelectorAll<HTMLElement>('[data-item]')];
  const index = items.indexOf(event.target as HTMLElement);
  const entry = event.target === list ? entryOf(list, items, step) : undefined;
  if (index < 0 && entry === undefined) return;
  event.preventDefault();
  const next = entry ?? items[index + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}
