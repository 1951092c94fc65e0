import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { npm, runQuietly, say } from './programs';

const INIT_SOURCES = join(installationRoot, 'electron', 'native');

function isInitCurrent(): boolean {
  const built = statSync(builtFile('init'), { throwIfNoEntry: false });
  if (!built) return false;
  return readdirSync(INIT_SOURCES).every(
    (name) => statSync(join(INIT_SOURCES, name)).mtimeMs < built.mtimeMs,
  );
}

function requireWritable(folder: string): void {
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    const command = `sudo ${process.execPath} ${builtFile('provision.cjs')}`;
    throw new Error(`set-up must compile into ${folder}, which is read-only. Run: ${command}`);
  }
}

/** Only Linux uses the init. It is static, so that it starts fast and loads nothing. */
export async function compileInit(): Promise<void> {
  if (process.platform !== 'linux' || isInitCurrent()) return;
  const sources = readdirSync(INIT_SOURCES).filter((name) => name.endsWith('.c'));
  // A running supervisor may be executing the old file, so the new one is moved into place.
  const draft = builtFile(`init.${process.pid}`);
  mkdirSync(dirname(draft), { recursive: true });
  requireWritable(dirname(draft));
  // A newer compiler's new warning should stop a developer, and never a user's installation.
  const strictness = process.env.npm_lifecycle_event?.startsWith('test') ? ['-Werror'] : [];
  const flags = ['-O2', '-Wall', '-Wextra', ...strictness, '-static', '-s'];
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
  requireWritable(folder);
  say('compiling node-pty');
  await runQuietly(npm('run', 'install', '--global=false', '--ignore-scripts'), {
    cwd: folder,
    env: { ...headerSettings(), ...process.env },
  });
}
