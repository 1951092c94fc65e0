import { KIB } from '@shared/limits';
import ignore, { type Ignore } from 'ignore';
import { OpenFolder } from './open-folder';
import { foldersAbove, nameOf, toText } from './paths';

const MAX_IGNORE_FILE_BYTES = 256 * KIB;

/** Version control's own data, and folders that only tools write. */
const ALWAYS_LEFT_OUT = new Set(
  `.git .hg .svn .jj node_modules __pycache__ .venv .tox .mypy_cache .pytest_cache .ruff_cache
  .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .pnpm-store .terraform .dart_tool
  .stack-work .zig-cache`.split(/\s+/),
);

/** Some projects keep sources under these names, so they are left out only where git ignores them. */
const LEFT_OUT_IF_IGNORED = new Set(
  `build _build .build dist out output target bin obj vendor deps coverage venv env .cache Pods
  DerivedData bower_components`.split(/\s+/),
);

/** Tools mark their caches and environments with these files. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

function matcher(lines: string | string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
}

/** Which files and folders of a workspace are left out of its checkpoints. */
export class Coverage {
  private readonly configured: Ignore | undefined;

  constructor(
    private readonly root: string,
    private readonly sealed: string[],
    leaveOut: string[],
  ) {
    this.configured = leaveOut.length > 0 ? matcher(leaveOut) : undefined;
  }

  leavesOutFile(path: string): boolean {
    return this.sealed.includes(path) || this.configured?.ignores(toText(path)) === true;
  }

  leavesOutFolder(path: string): boolean {
    const name = nameOf(path);
    if (ALWAYS_LEFT_OUT.has(name) || this.sealed.includes(path)) return true;
    if (this.configured?.ignores(`${toText(path)}/`)) return true;
    return LEFT_OUT_IF_IGNORED.has(name) && (this.isMarked(path) || this.isIgnored(path));
  }

  private isMarked(path: string): boolean {
    return this.look(path, (folder) => MARKERS.some((name) => folder.stats(name))) === true;
  }

  /** The nearest `.gitignore` that names the folder decides. */
  private isIgnored(path: string): boolean {
    for (const above of [...foldersAbove(path), '']) {
      const rules = this.look(above, (folder) => folder.read('.gitignore', MAX_IGNORE_FILE_BYTES));
      if (rules === undefined) continue;
      const rest = above === '' ? path : path.slice(above.length + 1);
      const { ignored, unignored } = matcher(rules.toString()).test(`${toText(rest)}/`);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** What is missing or unreadable leaves nothing out. */
  private look<Result>(path: string, work: (folder: OpenFolder) => Result): Result | undefined {
    try {
      return OpenFolder.use(this.root, path, work);
    } catch {
      return undefined;
    }
  }
}
