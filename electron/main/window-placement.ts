import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { log } from '../supervisor/base/runtime/log';

export const MIN_SIZE = { width: 900, height: 560 } as const;
const DEFAULT_SIZE = { width: 1440, height: 900 } as const;

const placementSchema = z.object({
  x: z.number().int().optional(),
  y: z.number().int().optional(),
  width: z.number().int(),
  height: z.number().int(),
  maximized: z.boolean(),
});
export type Placement = z.infer<typeof placementSchema>;

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A missing or damaged file gives the first-run size. */
export function loadPlacement(path: string): Placement {
  try {
    return placementSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return { ...DEFAULT_SIZE, maximized: false };
  }
}

export function savePlacement(path: string, placement: Placement): void {
  try {
    writeFileSync(path, JSON.stringify(placement));
  } catch (error) {
    log.error('The size of the window could not be saved.', error);
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Brings a window into a screen's work area, as the screen that it was on may be gone. */
export function fitPlacement(placement: Placement, area: Area): Placement {
  const width = clamp(placement.width, MIN_SIZE.width, area.width);
  const height = clamp(placement.height, MIN_SIZE.height, area.height);
  if (placement.x === undefined || placement.y === undefined) {
    return { ...placement, width, height };
  }
  const x = clamp(placement.x, area.x, area.x + area.width - width);
  const y = clamp(placement.y, area.y, area.y + area.height - height);
  return { ...placement, x, y, width, height };
}
