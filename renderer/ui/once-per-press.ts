import type { MouseEvent } from 'react';

/**
 * A click handler for a button whose act takes it away. The second click of a double click would
 * land on whatever moved into its place.
 */
export function oncePerPress(act: (event: MouseEvent) => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) act(event);
  };
}
