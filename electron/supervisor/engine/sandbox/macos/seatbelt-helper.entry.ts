// The library is a singleton tied to its process's folder, so it runs here, in one workspace.
import {
  type FilesystemPathEntry,
  getDefaultWritePaths,
  type NetworkConfig,
  SandboxManager,
  type SandboxRuntimeConfig,
} from '@anthropic-ai/sandbox-runtime';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';
import { isWithin } from '../real-path';
import { CONCLUDED, WRAP, type WrapRequest } from './helper-protocol';

/** Or the library would read `app/[id]` as a pattern. */
function literally(paths: string[]): FilesystemPathEntry[] {
  return paths.map((path) => ({ path, literal: true }));
}

/** The library opens a few folders of its own accord, which no tier does. */
function unaskedWritePaths(allowWrite: string[]): string[] {
  const overlaps = (path: string): boolean =>
    allowWrite.some((root) => isWithin(path, root) || isWithin(root, path));
  return getDefaultWritePaths().filter((path) => !isWithin(path, '/dev') && !overlaps(path));
}

function networkConfig({ network, sockets }: WrapRequest): NetworkConfig {
  const hosts = Array.isArray(network) ? network : [];
  return {
    allowedDomains: hosts,
    deniedDomains: [],
    allowUnixSockets: sockets,
    allowLocalBinding: network === true,
    allowLocalPorts: hosts.flatMap((host) => /^localhost:(\d+)$/.exec(host)?.[1] ?? []).map(Number),
  };
}

function libraryConfig(request: WrapRequest): SandboxRuntimeConfig {
  const { allowWrite, denyWrite, denyRead, allowRead } = request.files;
  return {
    network: networkConfig(request),
    filesystem: {
      allowWrite: literally(allowWrite),
      denyWrite: literally([...denyWrite, ...unaskedWritePaths(allowWrite)]),
      denyRead: literally(denyRead),
      allowRead: literally(allowRead),
    },
    allowPty: true,
  };
}

async function wrap(request: WrapRequest): Promise<string> {
  const config = libraryConfig(request);
  // This starts the library's proxy. Without it, the profile opens no port at all.
  if (request.network !== false) {
    await SandboxManager.initialize(config, async () => request.network === true);
  }
  SandboxManager.updateConfig(config);
  return SandboxManager.wrapWithSandbox(request.command, '/bin/sh');
}

const connection = createMessageConnection(
  new IPCMessageReader(process),
  new IPCMessageWriter(process),
);
// The configuration is global, so requests take turns.
let previous: Promise<unknown> = Promise.resolve();
connection.onRequest(WRAP, (request) => {
  const wrapped = previous.then(() => wrap(request));
  previous = wrapped.catch(() => {});
  return wrapped;
});
connection.onNotification(CONCLUDED, () => SandboxManager.cleanupAfterCommand());
connection.listen();

process.on('disconnect', () => void SandboxManager.reset().finally(() => process.exit()));
