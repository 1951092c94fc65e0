import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { builtFile, installationRoot } from '../../electron/supervisor/runtime/installation';
import { npm, runQuietly, say } from './programs';

const INIT_SOURCES = join(installationRoot, 'electron', 'native');

function isInitCurrent(): boolean {
  const built = statSync(builtFile('init'), { throwIfNoEntry: false });
  if (!built) return false;
  return readdirSync(INIT_SOURCES).every(
    (name) => statSync(join(INIT_SOURCES, name)).mtimeMs < built.mtimeMs,
  );
}

/** Only Linux uses the init. It is static, so that it starts fast and loads nothing. */
export async function compileInit(): Promise<void> {
  if (process.platform !== 'linux' || !existsSync(INIT_SOURCES) || isInitCurrent()) return;
  const sources = readdirSync(INIT_SOURCES).filter((name) => name.endsWith('.c'));
  // A running supervisor may be executing the old file, so the new one is moved into place.
  const draft = builtFile(`init.${process.pid}`);
  mkdirSync(dirname(draft), { recursive: true });
  const flags = ['-O2', '-Wall', '-Wextra', '-Werror', '-static', '-s'];
  await runQuietly(['cc', ...flags, '-o', draft, ...sources], { cwd: INIT_SOURCES });
  renameSync(draft, builtFile('init'));
}

/** Node's own headers spare node-gyp a download. The addon is Node-API, so Electron loads it. */
function headerSettings(): Record<string, string> {
  const prefix = dirname(dirname(process.execPath));
  return existsSync(join(prefix, 'include/node/node_api.h')) ? { npm_config_nodedir: prefix } : {};
}

/** node-pty comes prebuilt for macOS and Windows only. */
export async function compileNodePty(): Promise<void> {
  const folder = dirname(createRequire(__filename).resolve('node-pty/package.json'));
  const builds = ['build/Release', `prebuilds/${process.platform}-${process.arch}`];
  if (builds.some((build) => existsSync(join(folder, build, 'pty.node')))) return;
  say('compiling node-pty');
  await runQuietly(npm('run', 'install', '--global=false', '--ignore-scripts'), {
    cwd: folder,
    env: { ...headerSettings(), ...process.env },
  });
}
