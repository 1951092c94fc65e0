import { join, resolve } from 'node:path';
import { expandHome } from '../../base/config/fields';
import {
  type GitSetting,
  gitConfigFiles,
  gitValues,
  parseGitConfig,
  readGitConfig,
  readGitFile,
} from './git-config';
import { currentBranch, findRepository, type Repository } from './git-repository';
import { isWithin, realPathOf } from './real-path';

export type Direction = 'fetch' | 'push';

/** Where a remote's URL leads. `helper` is a transport that runs a program of its own. */
export type GitAddress =
  | { transport: 'file'; path: string }
  | { transport: 'http' | 'https' | 'ssh' | 'git'; host: string; port?: number }
  | { transport: 'helper' };

const MAX_SUBMODULE_DEPTH = 4;
const NETWORK_URL =
  /^(?:git\+)?(https?|ssh|git)(?:\+git)?:\/\/(?:[^/]*@)?(\w[\w.-]*|\[[\da-f:.]+\])(?::(\d+))?(?:\/|$)/i;
const SCP_LIKE = /^(?:\w[^/:@]*@)?(\w[\w.-]*|\[[\da-f:.]+\]):(?!:|\/\/)/i;

/** A relative path starts from `folder`. */
export function addressOf(url: string, folder: string, home: string): GitAddress {
  const [, scheme, host, port] = NETWORK_URL.exec(url) ?? [];
  if (scheme && host) {
    const transport = scheme.toLowerCase() as 'http' | 'https' | 'ssh' | 'git';
    return { transport, host, port: port ? Number(port) : undefined };
  }
  const sshHost = SCP_LIKE.exec(url)?.[1];
  if (sshHost) return { transport: 'ssh', host: sshHost };
  // Git decodes escapes in a file URL, which could then lead anywhere.
  if (/^file:\/\/\/[^%]*$/.test(url))
    return { transport: 'file', path: url.slice('file://'.length) };
  if (/^[^/]*:/.test(url)) return { transport: 'helper' };
  return { transport: 'file', path: resolve(folder, expandHome(url, home)) };
}

/** A repository's remotes as its configuration has them, read without running git. */
export class GitRemotes {
  readonly settings: GitSetting[];

  constructor(
    readonly repository: Repository | undefined,
    private readonly home: string,
  ) {
    this.settings = readGitConfig(gitConfigFiles(repository, home), home).settings;
  }

  value(name: string, subsection?: string): string | undefined {
    return gitValues(this.settings, name, subsection).at(-1);
  }

  get names(): string[] {
    const urls = this.settings.filter((setting) => setting.name === 'remote.url');
    return [...new Set(urls.flatMap((setting) => setting.subsection ?? []))];
  }

  /** Takes in what an earlier command of the same line will have configured. */
  assume(name: string, subsection: string, value: string): void {
    const isReplaced = (old: GitSetting): boolean =>
      old.name === name && old.subsection === subsection;
    const kept = this.settings.filter((old) => !isReplaced(old));
    this.settings.splice(0, Infinity, ...kept, { name, subsection, value });
  }

  /** The remote that git takes where a command names none. */
  defaultFor(direction: Direction): string {
    const branch = this.repository && currentBranch(this.repository);
    const forPush = this.value('branch.pushremote', branch) ?? this.value('remote.pushdefault');
    const chosen =
      (direction === 'push' ? forPush : undefined) ?? this.value('branch.remote', branch);
    const [first, second] = this.names;
    return chosen ?? (first !== undefined && second === undefined ? first : 'origin');
  }

  /** The URLs that git contacts for a remote's name, or for a URL that is given in its place. */
  urlsOf(remote: string, direction: Direction): string[] {
    const configured = gitValues(this.settings, 'remote.url', remote);
    const urls = configured.length > 0 ? configured : [remote];
    const plain = (url: string): string => this.rewrite(url, 'url.insteadof') ?? url;
    if (direction === 'fetch') return urls.slice(0, 1).map(plain);
    const pushUrls = gitValues(this.settings, 'remote.pushurl', remote);
    if (pushUrls.length > 0) return pushUrls.map(plain);
    return urls.map((url) => this.rewrite(url, 'url.pushinsteadof') ?? plain(url));
  }

  /** A submodule's relative URL starts from the URL of its parent's remote. */
  submoduleUrl(url: string): string {
    if (!/^\.\.?\//.test(url)) return url;
    let base = this.value('remote.url', this.defaultFor('fetch')) ?? this.repository?.root ?? '';
    let rest = url;
    base = `${base.replace(/\/+$/, '')}/`;
    for (; /^\.\.?\//.test(rest); rest = rest.slice(rest.indexOf('/') + 1)) {
      if (rest.startsWith('../')) base = base.replace(/[^/:]+\/$/, '');
    }
    return base + rest;
  }

  /** Those of nested submodules are known only once their parent is checked out. */
  submoduleUrls(recursive: boolean, depth = 0): string[] {
    const root = this.repository?.root;
    if (root === undefined || depth > MAX_SUBMODULE_DEPTH) return [];
    const modules = parseGitConfig(readGitFile(join(root, '.gitmodules')));
    return modules
      .filter((setting) => setting.name === 'submodule.url')
      .flatMap(({ subsection, value }) => {
        const url = this.value('submodule.url', subsection) ?? this.submoduleUrl(value);
        const path = gitValues(modules, 'submodule.path', subsection).at(-1);
        const nested = recursive && path ? this.nestedIn(root, path) : undefined;
        return [url, ...(nested?.submoduleUrls(true, depth + 1) ?? [])];
      });
  }

  private nestedIn(root: string, path: string): GitRemotes | undefined {
    const folder = realPathOf(resolve(root, path));
    const nested = folder !== root && isWithin(folder, root) ? findRepository(folder) : undefined;
    return nested?.root === folder ? new GitRemotes(nested, this.home) : undefined;
  }

  /** The longest prefix that matches wins. */
  private rewrite(url: string, name: string): string | undefined {
    const [best] = this.settings
      .filter((setting) => setting.name === name && url.startsWith(setting.value))
      .sort((first, second) => second.value.length - first.value.length);
    return best && `${best.subsection ?? ''}${url.slice(best.value.length)}`;
  }
}
