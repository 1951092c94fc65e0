import { isAbsolute, relative, resolve, sep } from 'node:path';

/*
 * A file's name is any bytes. Inside the recorder a path is relative to its workspace, with `/`,
 * and each character is one byte. The workspace itself is the empty path.
 */

const IS_ASCII = /^[ -~]*$/;

export function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function toText(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

/** What the `fs` functions take. */
export function onDisk(path: string): string | Buffer {
  return IS_ASCII.test(path) ? path : Buffer.from(path, 'latin1');
}

export function childOf(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folders above a path, nearest first, without the workspace. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [] : [folder, ...foldersAbove(folder)];
}

export function isAtOrUnder(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** Those of the named paths that lie in the workspace. A relative one starts from it. */
export function pathsInside(root: string, named: string[]): string[] {
  return named
    .map((path) => relative(root, resolve(root, path)))
    .filter((path) => !isAbsolute(path) && path.split(sep)[0] !== '..')
    .map((path) => toBytes(path.replaceAll(sep, '/')));
}
