import { once } from 'node:events';
import { type AddressInfo, createServer, type ListenOptions } from 'node:net';
import { onTestFinished } from 'vitest';

async function serve(options: ListenOptions) {
  const server = createServer((socket) => socket.on('error', () => {}).end('from the host\n'));
  await once(server.listen(options), 'listening');
  onTestFinished(() => void server.close());
  return server;
}

function pythonClient(family: string, address: string): string {
  return `python3 -Sc 'import socket; s = socket.socket(socket.${family}); s.connect(${address}); print(s.recv(99).decode())'`;
}

export function fetchFromPort(port: number): string {
  return `cat </dev/tcp/127.0.0.1/${port}`;
}

export function fetchFromSocket(path: string): string {
  return pythonClient('AF_UNIX', JSON.stringify(path));
}

/** Serves on the host's loopback, and gives a command that fetches from it. */
export async function hostPort(): Promise<string> {
  const server = await serve({ host: '127.0.0.1', port: 0 });
  return fetchFromPort((server.address() as AddressInfo).port);
}

/** Serves on a Unix socket, and gives a command that fetches from it. */
export async function hostSocket(path: string): Promise<string> {
  await serve({ path });
  return fetchFromSocket(path);
}

/** A command that answers every connection with `from the session`, and prints `listening`. */
export function sessionServer(address: number | string): string {
  const [family, name] =
    typeof address === 'number'
      ? ['AF_INET', `("127.0.0.1", ${address})`]
      : ['AF_UNIX', JSON.stringify(address)];
  return `exec python3 -Suc 'import socket
s = socket.socket(socket.${family}); s.bind(${name}); s.listen(); print("listening")
while True:
  c = s.accept()[0]; c.send(b"from the session"); c.close()'`;
}
