import { EventEmitter, once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BuildContext, type BuildOptions, context, type Plugin } from 'esbuild';
import { hasDisplay } from '../../electron/cli/electron-runtime';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { copyAssets, processOptions, rendererOptions } from '../bundling/scripts';
import { AppProcess } from '../dev/app-process';
import { PAGE_BUILT_FILE } from '../dev/files';
import { readManifest } from '../packaging/manifest';
import { isRoot, say } from '../setup/programs';
import { provision } from '../setup/provision';

/** Development builds stay out of out/, which `npm link`, the tests and the packages use. */
function createInstallation(): string {
  // Not in the temp folder, which the sandbox hides from the programs that it starts.
  const parent = join(installationRoot, '.dev');
  mkdirSync(parent, { recursive: true });
  const root = mkdtempSync(join(parent, 'app-'));
  const manifest = { ...readManifest(installationRoot), main: 'out/dev-main.cjs' };
  writeFileSync(join(root, 'package.json'), JSON.stringify(manifest));
  symlinkSync(join(installationRoot, 'node_modules'), join(root, 'node_modules'), 'junction');
  copyAssets(join(root, 'out'));
  if (existsSync(builtFile('init'))) cpSync(builtFile('init'), join(root, 'out', 'init'));
  writeFileSync(join(root, 'out', PAGE_BUILT_FILE), '');
  return root;
}

/** Resolves after the first build. One that fails prints its errors, and the app runs on. */
async function watchBundle(options: BuildOptions, onBuilt: () => void): Promise<BuildContext> {
  const builds = new EventEmitter();
  const firstBuild = once(builds, 'end');
  const announce: Plugin = {
    name: 'announce',
    setup(bundler): void {
      bundler.onEnd(({ errors }) => {
        if (errors.length === 0) onBuilt();
        builds.emit('end');
      });
    },
  };
  const bundle = await context({ ...options, plugins: [...(options.plugins ?? []), announce] });
  await bundle.watch();
  await firstBuild;
  return bundle;
}

function watchPage(out: string): Promise<BuildContext> {
  const options: BuildOptions = {
    ...rendererOptions(out),
    minify: false,
    // Inline, because the page may fetch nothing.
    sourcemap: 'inline',
    define: { 'process.env.NODE_ENV': '"development"' },
  };
  // Appending is one change to a watcher. Rewriting is two, and would reload the page twice.
  return watchBundle(options, () => appendFileSync(join(out, PAGE_BUILT_FILE), '.'));
}

function watchProcesses(out: string, onBuilt: () => void): Promise<BuildContext> {
  const options = processOptions(out, [{ in: 'build/dev/dev-main.ts', out: 'dev-main' }]);
  return watchBundle({ ...options, sourcemap: 'linked' }, onBuilt);
}

/** Runs the app from the sources until it is quit or interrupted. `args` go to Electron. */
export async function dev(args: string[]): Promise<boolean> {
  if (!hasDisplay()) throw new Error('there is no display, and `npm run dev` opens a window.');
  const electron = await provision();
  const root = createInstallation();
  const home = mkdtempSync(join(tmpdir(), 'watchdeck-dev-'));
  say(`WATCHDECK_HOME=${home}`);

  let finish = (): void => undefined;
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, finish);
  const app = new AppProcess(
    [electron.binary, root, ...(isRoot() ? ['--no-sandbox'] : []), ...args],
    { ...process.env, WATCHDECK_HOME: home, ELECTRON_RUN_AS_NODE: undefined },
    finish,
  );
  const bundles: BuildContext[] = [];
  try {
    bundles.push(await watchPage(join(root, 'out')));
    bundles.push(await watchProcesses(join(root, 'out'), () => app.restart()));
    await finished;
    return true;
  } finally {
    // Not awaited: Ctrl-C also ends esbuild's own process, which then never answers.
    for (const bundle of bundles) bundle.dispose().catch(() => undefined);
    await app.close();
    for (const folder of [root, home]) rmSync(folder, { recursive: true, maxRetries: 3 });
  }
}
