/** Rows are the children of the scroller's only child, in order. */
function rowsOf(scroller: HTMLElement): HTMLElement[] {
  return [...(scroller.firstElementChild?.children ?? [])] as HTMLElement[];
}

export function offsetOfRow(row: HTMLElement): number {
  return Number(row.dataset.offset);
}

export function rowWithOffset(scroller: HTMLElement, offset: number): HTMLElement | undefined {
  return rowsOf(scroller).find((row) => offsetOfRow(row) === offset);
}

/** The row at a share of the view's height, with how many are drawn before and after it. */
export function rowInView(
  scroller: HTMLElement,
  share: number,
): { row: HTMLElement; before: number; after: number } | undefined {
  const rows = rowsOf(scroller);
  const height = scroller.scrollTop + share * scroller.clientHeight;
  const index = Math.max(
    0,
    rows.findLastIndex((row) => row.offsetTop <= height),
  );
  const row = rows[index];
  return row && { row, before: index, after: rows.length - 1 - index };
}

/** Keeps the top row where it is while `change` redraws what surrounds it. */
export function keepingPlace(scroller: HTMLElement, change: () => void): void {
  const row = rowInView(scroller, 0)?.row;
  const top = row?.getBoundingClientRect().top ?? 0;
  change();
  const shift = row?.isConnected ? row.getBoundingClientRect().top - top : 0;
  if (Math.abs(shift) >= 1) scroller.scrollTop += shift;
}
