/** Enough for a screen that is all matches. */
const MAX_HIGHLIGHTS = 5000;

function textNodesOf(row: Element): Text[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

function pointAt(nodes: Text[], index: number): [Text, number] | undefined {
  let rest = index;
  for (const node of nodes) {
    if (rest <= node.length) return [node, rest];
    rest -= node.length;
  }
  return undefined;
}

/** Each occurrence of a text in a row, across its changes of colour. */
export function rangesIn(row: Element, text: string): Range[] {
  const flags = text === text.toLowerCase() ? 'giu' : 'gu';
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), flags);
  const nodes = textNodesOf(row);
  return [...(row.textContent ?? '').matchAll(pattern)].flatMap((match) => {
    const start = pointAt(nodes, match.index);
    const end = pointAt(nodes, match.index + match[0].length);
    if (start === undefined || end === undefined) return [];
    const range = new Range();
    range.setStart(...start);
    range.setEnd(...end);
    return [range];
  });
}

/** Paints matches without touching the rows, and gives the way to undo it. */
export function highlight(view: HTMLElement, text: string, current: Range | undefined): () => void {
  const matches = new Highlight();
  const rows = [...view.querySelectorAll<HTMLElement>('[data-offset]')];
  const distance = (row: HTMLElement): number => Math.abs(row.offsetTop - view.scrollTop);
  for (const row of rows.sort((a, b) => distance(a) - distance(b))) {
    if (matches.size >= MAX_HIGHLIGHTS) break;
    for (const range of rangesIn(row, text)) matches.add(range);
  }
  CSS.highlights.set('found', matches);
  if (current !== undefined) CSS.highlights.set('found-current', new Highlight(current));
  return () => {
    CSS.highlights.delete('found');
    CSS.highlights.delete('found-current');
  };
}

/** Scrolls sideways to a match that lies beyond the edge. */
export function revealSideways(view: HTMLElement, range: Range): void {
  const bounds = view.getBoundingClientRect();
  const { left, right } = range.getBoundingClientRect();
  const isInSight = left > bounds.left + bounds.width / 10 && right < bounds.right;
  if (!isInSight) view.scrollLeft += left - bounds.left - bounds.width / 2;
}
