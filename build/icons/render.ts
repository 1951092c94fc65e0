// An Electron main script that redraws generated/ from app.svg: `npm run icons`.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app, BrowserWindow } from 'electron';
import { toIcns, toIco } from './containers';

const SOURCES = join(process.cwd(), 'build', 'icons');
const APP_SIZES = [16, 24, 32, 48, 64, 128, 256, 512, 1024];

async function rasterize(window: BrowserWindow, svg: string, size: number): Promise<Buffer> {
  const base64: string = await window.webContents.executeJavaScript(`(async () => {
    const image = new Image();
    image.src = 'data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}';
    await image.decode();
    const canvas = document.createElement('canvas');
    canvas.width = canvas.height = ${size};
    canvas.getContext('2d').drawImage(image, 0, 0, ${size}, ${size});
    return canvas.toDataURL().split(',')[1];
  })()`);
  return Buffer.from(base64, 'base64');
}

function save(name: string, bytes: Buffer): void {
  const path = join(SOURCES, 'generated', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

async function renderIcons(): Promise<void> {
  const window = new BrowserWindow({ show: false });
  await window.loadURL('about:blank');

  const appSvg = readFileSync(join(SOURCES, 'app.svg'), 'utf8');
  const renditions = new Map<number, Buffer>();
  for (const size of APP_SIZES) renditions.set(size, await rasterize(window, appSvg, size));
  for (const [size, png] of renditions) if (size < 1024) save(`linux/${size}x${size}.png`, png);
  save('app.ico', toIco(renditions));
  save('app.icns', toIcns(renditions));
}

app
  .whenReady()
  .then(renderIcons)
  .then(
    () => app.quit(),
    (error: unknown) => {
      console.error(error);
      app.exit(1);
    },
  );
