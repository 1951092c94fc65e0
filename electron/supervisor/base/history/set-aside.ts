import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export const SET_ASIDE_PREFIX = 'damaged-';

/** The folders that hold a damaged database each, with the output that belonged to it. */
export function setAsideFolders(stateFolder: string): string[] {
  return readdirSync(stateFolder)
    .filter((name) => name.startsWith(SET_ASIDE_PREFIX))
    .map((name) => join(stateFolder, name));
}

export function describeSetAside(folder: string): string {
  return `A damaged database was set aside, with its output, in ${folder}. History, sessions and stored rules began anew. Move or delete that folder to end this notice.`;
}
