import { join, relative, resolve } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import picomatch from 'picomatch';
import { expandHome } from '../../base/config/fields';
import type { Config } from '../../base/config/schema';
import { searchFolders } from './folder-search';
import { PathResolver, realPathOf } from './real-path';

/** A pattern is matched at each launch, so its search is bounded. */
const PATTERN_DEPTH = 6;
const PATTERN_FOLDERS = 20_000;

/** The entries of `protected_paths` as absolute paths, with each pattern's present matches. */
export interface ConfiguredPaths {
  unreadable: string[];
  readOnly: string[];
  except: string[];
}

function matchesOf(entry: string, workspace: string, closesLocked: boolean): string[] {
  const pattern = entry.replace(/\/+$/, '');
  // As in .gitignore, a pattern with no slash matches at any depth.
  const { base, glob } = picomatch.scan(pattern.includes('/') ? pattern : `**/${pattern}`);
  const top = realPathOf(resolve(workspace, base));
  const depth = glob.includes('**') ? PATTERN_DEPTH : glob.split('/').length - 1;
  const { listings, isComplete } = searchFolders(top, { depth, folders: PATTERN_FOLDERS });
  if (!isComplete) {
    throw new WatchdeckError(
      'invalid_file',
      `The pattern ${entry} in protected_paths would search more than ${PATTERN_FOLDERS} folders of ${top}. The operator must narrow it, by starting it with a folder.`,
    );
  }
  const isMatch = picomatch(glob, { dot: true });
  return listings.flatMap(({ path, names, isLocked }) => {
    // A command could lock a folder to keep it from this search, and unlock it in its next run.
    if (isLocked && closesLocked) return [path];
    const prefix = path === top ? '' : `${relative(top, path)}/`;
    return [...names].filter((name) => isMatch(prefix + name)).map((name) => join(path, name));
  });
}

/** Where links among the unreadable paths have led, for as long as that configuration holds. */
const formerTargets = new WeakMap<Config, Set<string>>();

/** A command can remove a link in its workspace, which must not uncover the file behind it. */
function withFormerTargets(config: Config, paths: string[]): string[] {
  if (paths.length === 0) return paths;
  const targets = formerTargets.get(config) ?? new Set();
  formerTargets.set(config, targets);
  const resolver = new PathResolver();
  for (const { path, kind, links } of paths.map((each) => resolver.resolve(each))) {
    // A folder's link could be aimed at anything, and would then hide it from every session.
    if (links.length > 0 && kind === 'file') targets.add(path);
  }
  return [...paths, ...targets];
}

export function configuredPaths(config: Config, workspace: string, home: string): ConfiguredPaths {
  const expand = (entries: string[], closesLocked: boolean): string[] =>
    entries
      .map((entry) => expandHome(entry, home))
      .flatMap((entry) => {
        // A real name can look like a pattern, as `app/[id]` does.
        const literal = resolve(workspace, entry);
        if (entry.startsWith('!') || !picomatch.scan(entry).isGlob) return [literal];
        return [literal, ...matchesOf(entry, workspace, closesLocked)];
      });
  const { unreadable, read_only, except } = config.protected_paths;
  return {
    unreadable: withFormerTargets(config, expand(unreadable, true)),
    readOnly: expand(read_only, true),
    except: expand(except, false),
  };
}
