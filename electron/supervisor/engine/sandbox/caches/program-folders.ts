import { delimiter, isAbsolute } from 'node:path';
import { searchPath } from '../../../base/runtime/find-program';
import { accessTo, type Mount } from '../mount-plan';
import { isWithin, type PathResolver, type RealPath } from '../real-path';

/** The sandbox replaces these for their sockets' sake. Version managers put PATH entries there. */
const REPLACED_FOLDERS = ['/run/', '/tmp/'];

/** The folders of one command's PATH, which must hold the same programs as outside. */
export class ProgramFolders {
  private readonly entries: { name: string; real?: RealPath }[];

  constructor(
    private readonly env: Record<string, string>,
    resolver: PathResolver,
  ) {
    this.entries = searchPath(env).map((name) => ({
      name,
      real: isAbsolute(name) ? resolver.resolve(name) : undefined,
    }));
  }

  get existing(): string[] {
    return this.entries.flatMap(({ real }) => (real?.kind === 'folder' ? real.path : []));
  }

  /** Those to show again. A link that a command could have made opens nothing. */
  inReplacedFolders(writable: string[]): string[] {
    return this.entries.flatMap(({ real }) => {
      if (real?.kind !== 'folder' || !REPLACED_FOLDERS.some((top) => real.path.startsWith(top))) {
        return [];
      }
      const isForgeable = real.links.some(({ path }) => writable.some((w) => isWithin(path, w)));
      return isForgeable ? [] : real.path;
    });
  }

  /**
   * PATH, where it has to differ: a folder behind a hidden link goes by its real path, and one that
   * only a view could hold is left out.
   */
  variable(plan: Mount[], views: string[]): Record<string, string> {
    const names = this.entries.flatMap(({ name, real }) => {
      if (real === undefined) return name;
      if (real.kind === 'missing') return views.some((v) => isWithin(real.path, v)) ? [] : name;
      const isCutOff = real.links.some(({ path }) => accessTo(plan, path) === 'hidden');
      return isCutOff ? real.path : name;
    });
    const path = names.join(delimiter);
    return path === searchPath(this.env).join(delimiter) ? {} : { PATH: path };
  }
}
