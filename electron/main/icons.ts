import { type NativeImage, nativeImage } from 'electron';
import { builtFile } from '../supervisor/base/runtime/installation';
import { drawCountBadge } from './count-badge';

const SIDE = 48;
const TRAY_BADGE_DIAMETER = 32;
/** The menu bar of macOS shows an image at its own size, which should be 16 points. */
const TRAY_SCALE = process.platform === 'darwin' ? SIDE / 16 : 1;

export function appIcon(): NativeImage {
  return nativeImage.createFromPath(builtFile('icon.png'));
}

export function trayIcon(count: number): NativeImage {
  const pixels = Buffer.alloc(SIDE * SIDE * 4);
  appIcon().resize({ width: SIDE, height: SIDE }).toBitmap().copy(pixels);
  if (count > 0) drawCountBadge({ side: SIDE, pixels }, count, TRAY_BADGE_DIAMETER);
  return nativeImage.createFromBitmap(pixels, {
    width: SIDE,
    height: SIDE,
    scaleFactor: TRAY_SCALE,
  });
}

/** The badge alone, which Windows lays over the task bar's button. */
export function overlayIcon(count: number): NativeImage {
  const pixels = Buffer.alloc(SIDE * SIDE * 4);
  drawCountBadge({ side: SIDE, pixels }, count, SIDE);
  return nativeImage.createFromBitmap(pixels, { width: SIDE, height: SIDE });
}
