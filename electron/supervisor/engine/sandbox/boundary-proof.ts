import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { type Authority, NO_GRANTS, type ProbeResult } from '@shared/boundary';
import { launchCollecting } from '../../base/process/launch-collecting';
import { Terminal } from '../../base/process/terminal';
import type { Places } from '../../base/runtime/places';
import { BOUNDARY_PROBES } from './boundary-probes';
import type { Confinement, Sandbox } from './sandbox';

/** The session that the probes run in. Whoever confines them releases it afterwards. */
export const PROOF_SESSION = 'proof';

/** Not /tmp, which a sandbox may replace whole, so that every attempt would fail for that alone. */
const PARENT_FOLDER = '/var/tmp';
const FILES = ['work/.git/config', 'work/keys/netrc', 'outside/file'];
const TIMEOUT_MS = 30_000;

const AUTHORITY: Authority = {
  tier: 'workspace-write',
  confinement: 'kernel',
  grants: NO_GRANTS,
  bypass: false,
};

const SCRIPT = BOUNDARY_PROBES.map(
  ({ attempt }, index) => `( ${attempt} ) > /dev/null 2>&1 && echo "succeeded ${index}"`,
)
  .concat('echo finished')
  .join('\n');

type Boundary = Pick<Confinement, 'wrapper' | 'env'>;
type Confine = (workspace: string, env: Record<string, string>) => Promise<Boundary>;

async function listen(server: Server, options: ListenOptions): Promise<Server> {
  await once(server.listen(options), 'listening');
  return server;
}

/** Says for each probe whether its attempt succeeded. */
async function runAttempts(cwd: string, boundary: Boundary): Promise<boolean[]> {
  const { wrapper, env } = boundary;
  const argv = ['/bin/bash', '-c', SCRIPT];
  const run = launchCollecting({ argv, cwd, env, wrapper, stdio: 'merged' });
  const timer = setTimeout(() => run.process.stop(), TIMEOUT_MS);
  const end = await run.ended;
  clearTimeout(timer);
  const lines = run.output().split('\n');
  if (!lines.includes('finished')) {
    const said = run.output().trim() || ('cause' in end ? end.cause : 'It printed nothing.');
    throw new Error(`A trial command did not run to its end. ${said}`);
  }
  return BOUNDARY_PROBES.map((_probe, index) => lines.includes(`succeeded ${index}`));
}

/** Sets up made-up files, servers and a terminal, and makes every attempt on them. */
async function attemptAll(places: Places, confine: Confine): Promise<boolean[]> {
  const terminal = new Terminal(() => {});
  const root = realpathSync(mkdtempSync(join(PARENT_FOLDER, 'watchdeck-proof-')));
  const stateFile = join(places.state, basename(root));
  const newServer = (): Server => createServer((_request, response) => response.end());
  const [onPort, onSocket] = [newServer(), newServer()];
  try {
    for (const path of [...FILES.map((name) => join(root, name)), stateFile]) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '');
    }
    const socket = join(root, 'outside/socket');
    await listen(onSocket, { path: socket });
    await listen(onPort, { host: '127.0.0.1', port: 0 });
    const workspace = join(root, 'work');
    const boundary = await confine(workspace, {
      PATH: '/usr/bin:/bin',
      TMPDIR: root,
      NETRC: join(workspace, 'keys/netrc'),
      STATE_FILE: stateFile,
      PORT: String((onPort.address() as AddressInfo).port),
      SOCKET: socket,
      OTHER_TERMINAL: terminal.slavePath,
      OTHER_PROCESS: String(process.pid),
    });
    return await runAttempts(workspace, boundary);
  } finally {
    for (const server of [onPort, onSocket]) server.close().closeAllConnections();
    terminal.close();
    for (const path of [root, stateFile]) rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Tries to cross a real boundary. Each attempt also runs with no sandbox, as one that fails there
 * too proves nothing. Rejects where no confined command runs at all.
 */
export async function proveBoundary(
  places: Places,
  confine: Sandbox['confine'],
): Promise<ProbeResult[]> {
  const confined = await attemptAll(places, (workspace, env) =>
    confine({ id: PROOF_SESSION, workspace }, AUTHORITY, env),
  );
  const direct = await attemptAll(places, async (_workspace, env) => ({ env }));
  return BOUNDARY_PROBES.map(({ claim, isAllowed = false }, index) => ({
    claim,
    held: direct[index] === true && confined[index] === isAllowed,
  }));
}
