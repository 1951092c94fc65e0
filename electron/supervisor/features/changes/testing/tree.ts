import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

export interface Node {
  type: 'file' | 'folder' | 'link';
  mode?: number;
  content?: string;
}
export type Tree = Record<string, Node>;

/** All that is in a folder, read without any of the product's code. Names and contents keep every byte. */
export function readTree(root: string, folder = '', tree: Tree = {}): Tree {
  const onDisk = (path: string) => Buffer.from(join(root, path), 'latin1');
  for (const name of readdirSync(onDisk(folder), 'latin1')) {
    if (name === 'node_modules' || name === '.git') continue;
    const path = join(folder, name);
    const stats = lstatSync(onDisk(path));
    const mode = stats.mode & 0o7777;
    if (stats.isSymbolicLink()) {
      tree[path] = { type: 'link', content: readlinkSync(onDisk(path), 'latin1') };
    } else if (stats.isFile()) {
      tree[path] = { type: 'file', mode, content: readFileSync(onDisk(path), 'latin1') };
    } else {
      tree[path] = { type: 'folder', mode };
      readTree(root, path, tree);
    }
  }
  return tree;
}

export function writeFiles(root: string, files: Record<string, string | Buffer>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}
