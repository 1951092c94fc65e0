/** Why a file's content is not in the store. */
export type Omission = 'too_large' | 'unreadable' | 'no_room' | 'left_out';

export interface PlainFile {
  type: 'file';
  mode: number;
  size: number;
  /** Its inode, size and times, which tell of a change where there is no hash. */
  version: string;
  /** The address of its content in the store. */
  hash?: string;
  omitted?: Omission;
}

/** What is at a path. Pipes, sockets and devices count as nothing. */
export type FileState =
  | PlainFile
  | { type: 'link'; target: string }
  | { type: 'folder'; mode: number; omitted?: 'left_out' };

/** A path's two states, each undefined where nothing is there. */
export interface Transition {
  /** Relative to the workspace, with `/`. Names are in Latin-1, which keeps every byte. */
  path: string;
  before: FileState | undefined;
  after: FileState | undefined;
}

export function hasSameContent(first: PlainFile, second: PlainFile): boolean {
  return first.hash && second.hash ? first.hash === second.hash : first.version === second.version;
}

export function isSameState(first: FileState | undefined, second: FileState | undefined): boolean {
  if (first?.type === 'file' && second?.type === 'file') {
    return first.mode === second.mode && hasSameContent(first, second);
  }
  if (first?.type === 'link' && second?.type === 'link') return first.target === second.target;
  if (first?.type === 'folder' && second?.type === 'folder') return first.mode === second.mode;
  return first === undefined && second === undefined;
}

export function omissionOf(state: FileState | undefined): Omission | undefined {
  return state?.type === 'link' ? undefined : state?.omitted;
}

export function isCoveredFolder(state: FileState | undefined): boolean {
  return state?.type === 'folder' && state.omitted === undefined;
}
