import { readFileSync } from 'node:fs';
import { entryAt, PathResolver } from '../real-path';

/** The real paths of the Unix sockets that were bound, by an absolute name, on the host's network. */
export function listHostSockets(): string[] {
  const table = readFileSync('/proc/net/unix', 'utf8');
  const names = new Set(table.match(/(?<= )\/.*$/gm));
  const resolver = new PathResolver();
  return [...names]
    .map((name) => resolver.resolve(name).path)
    .filter((path) => entryAt(path)?.isSocket());
}
