import { type RefObject, useEffect, useEffectEvent } from 'react';

/**
 * Calls `onLeft` once the pointer is outside the element, for as long as `isInside` is set. React's
 * own event does not come where what was under the pointer has just been removed.
 */
export function usePointerLeft(
  element: RefObject<HTMLElement | null>,
  isInside: boolean,
  onLeft: () => void,
): void {
  const check = useEffectEvent((event: PointerEvent): void => {
    if (!element.current || !event.composedPath().includes(element.current)) onLeft();
  });
  useEffect(() => {
    if (!isInside) return undefined;
    const listening = new AbortController();
    const options = { signal: listening.signal };
    document.addEventListener('pointermove', check, options);
    document.documentElement.addEventListener('pointerleave', check, options);
    return () => listening.abort();
  }, [isInside]);
}
