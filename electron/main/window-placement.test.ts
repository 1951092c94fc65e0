import { describe, expect, it } from 'vitest';
import { fitPlacement } from './window-placement';

const screen = { x: 0, y: 30, width: 1600, height: 970 };

describe('fitPlacement', () => {
  it.each([
    ['leaves a window that fits', [100, 100, 1000, 700], [100, 100, 1000, 700]],
    ['brings one back from a screen that is gone', [3000, -900, 1000, 700], [600, 30, 1000, 700]],
    ['shrinks one from a larger screen', [0, 0, 3800, 2100], [0, 30, 1600, 970]],
    ['widens one that is too narrow to use', [0, 30, 10, 10], [0, 30, 900, 560]],
  ] as const)('%s', (_name, [x, y, width, height], expected) => {
    const fitted = fitPlacement({ x, y, width, height, maximized: false }, screen);
    expect([fitted.x, fitted.y, fitted.width, fitted.height]).toEqual(expected);
  });
});
