import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { moveFocusWithArrows } from '../../ui/arrow-keys';
import styles from './history.module.css';

const ESTIMATED_ROW_PX = 32;
/** More is asked for while the end is still this many items away. */
const LOOK_AHEAD_ITEMS = 30;

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf(item: Item): string;
  children(item: Item): ReactNode;
  /** Called on each redraw that has the last items in sight. */
  onNearEnd?(): void;
  onTopChange?(isAtTop: boolean): void;
}

/** Draws only the items in sight, each as tall as it needs. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactElement {
  const { label, items, keyOf, children, onNearEnd, onTopChange } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ESTIMATED_ROW_PX,
    getItemKey: (index) => keyOf(items[index] as Item),
    overscan: 10,
  });
  const drawn = virtualizer.getVirtualItems();
  const isNearEnd = (drawn.at(-1)?.index ?? 0) + LOOK_AHEAD_ITEMS >= items.length;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  });

  return (
    <div
      ref={scroller}
      className={styles.scroller}
      onScroll={(event) => onTopChange?.(event.currentTarget.scrollTop === 0)}
    >
      <ul
        aria-label={label}
        style={{ height: virtualizer.getTotalSize() }}
        onKeyDown={moveFocusWithArrows}
      >
        {drawn.map(({ key, index, start }) => (
          <li key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
            {children(items[index] as Item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
