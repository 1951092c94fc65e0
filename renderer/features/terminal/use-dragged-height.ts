import { type ComponentProps, useState } from 'react';

/** As a percentage of the column that the panel is at the foot of. */
const HEIGHT = { min: 20, usual: 45, max: 85, step: 5 };
const KEY_STEPS: Record<string, number> = { ArrowUp: HEIGHT.step, ArrowDown: -HEIGHT.step };

interface DraggedHeight {
  height: string;
  isLargest: boolean;
  toggleLargest(): void;
  /** For a separator that is a direct child of the panel. */
  handle: ComponentProps<'hr'>;
}

export function useDraggedHeight(): DraggedHeight {
  const [percent, setPercent] = useState(HEIGHT.usual);
  const resize = (to: number): void => setPercent(Math.min(HEIGHT.max, Math.max(HEIGHT.min, to)));
  const isLargest = percent === HEIGHT.max;
  return {
    height: `${percent}%`,
    isLargest,
    toggleLargest: () => resize(isLargest ? HEIGHT.usual : HEIGHT.max),
    handle: {
      tabIndex: 0,
      'aria-valuemin': HEIGHT.min,
      'aria-valuemax': HEIGHT.max,
      'aria-valuenow': Math.round(percent),
      onKeyDown: (event) => resize(percent + (KEY_STEPS[event.key] ?? 0)),
      onPointerDown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
      onPointerMove: ({ currentTarget, pointerId, clientY }) => {
        const column = currentTarget.closest('main')?.getBoundingClientRect();
        if (!column || !currentTarget.hasPointerCapture(pointerId)) return;
        resize((100 * (column.bottom - clientY)) / column.height);
      },
    },
  };
}
