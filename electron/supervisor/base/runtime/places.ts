import { homedir, tmpdir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';

/** Where Watchdeck keeps things. */
export interface Places {
  /** The user's home folder. */
  home: string;
  /** Holds `config.yml` and `tasks.yml`. */
  config: string;
  /** Holds the database and the spools. */
  state: string;
  /** Holds each session's temp folder and each workspace's package caches. */
  cache: string;
  /** Holds the sockets. */
  runtime: string;
  agentSocket: string;
  operatorSocket: string;
  /** The address of a further socket, which no confined command can reach. */
  socket(name: string): string;
}

type Folders = Pick<Places, 'config' | 'state' | 'cache'>;

/** A socket's path holds about 100 bytes, and its own name needs some of them. */
const MAX_RUNTIME_PATH_BYTES = 72;

function conventionalFolders(env: NodeJS.ProcessEnv, home: string): Folders {
  if (env.WATCHDECK_HOME) {
    const root = resolve(env.WATCHDECK_HOME);
    return { config: root, state: join(root, 'state'), cache: join(root, 'cache') };
  }
  if (process.platform === 'darwin') {
    const config = join(home, 'Library', 'Application Support', 'Watchdeck');
    const cache = join(home, 'Library', 'Caches', 'Watchdeck');
    return { config, state: join(config, 'state'), cache };
  }
  if (process.platform === 'win32') {
    const local = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Watchdeck');
    const config = join(env.APPDATA || join(home, 'AppData', 'Roaming'), 'Watchdeck');
    return { config, state: join(local, 'state'), cache: join(local, 'cache') };
  }
  return {
    config: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'watchdeck'),
    state: join(env.XDG_STATE_HOME || join(home, '.local', 'state'), 'watchdeck'),
    cache: join(env.XDG_CACHE_HOME || join(home, '.cache'), 'watchdeck'),
  };
}

/** Few paths need this, and loading the module would slow each start of the command line. */
function digestOf(path: string): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(path).digest('hex').slice(0, 12);
}

/**
 * The sockets follow the state folder and not `XDG_RUNTIME_DIR`, which agent clients, cron and SSH
 * each pass on or drop as they like.
 */
export function resolvePlaces(env: NodeJS.ProcessEnv = process.env): Places {
  const home = env.HOME || homedir();
  const folders = conventionalFolders(env, home);
  let runtime = join(folders.state, 'run');
  if (Buffer.byteLength(runtime) > MAX_RUNTIME_PATH_BYTES) {
    const shortRoot = process.platform === 'win32' ? tmpdir() : '/tmp';
    runtime = join(shortRoot, `watchdeck-${userInfo().uid}-${digestOf(folders.state)}`);
  }
  const socket = (name: string): string =>
    process.platform === 'win32'
      ? `\\\\.\\pipe\\watchdeck-${digestOf(folders.state)}-${name}`
      : join(runtime, `${name}.sock`);
  return {
    home,
    ...folders,
    runtime,
    socket,
    agentSocket: socket('agent'),
    operatorSocket: socket('operator'),
  };
}
