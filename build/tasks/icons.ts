import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { isRoot, runQuietly } from '../setup/programs';
import { provision } from '../setup/provision';
import { withDisplay } from './environment';

/** Redraws the icon files from their SVG, with Electron as the renderer. */
export async function icons(): Promise<boolean> {
  const electron = await provision(['test']);
  const folder = mkdtempSync(join(tmpdir(), 'watchdeck-icons-'));
  const script = join(folder, 'render.cjs');
  try {
    await build({
      entryPoints: ['build/icons/render.ts'],
      outfile: script,
      bundle: true,
      platform: 'node',
      external: ['electron'],
    });
    const flags = [`--user-data-dir=${folder}`, ...(isRoot() ? ['--no-sandbox'] : [])];
    await runQuietly(withDisplay([electron.binary, script, ...flags]));
    return true;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
