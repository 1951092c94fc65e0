import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { findOnPath } from '../../../base/runtime/find-program';
import type { Services } from '../../../base/services';
import { SettingsFiles } from '../caches/settings-files';
import { accessTo, type Mount } from '../mount-plan';
import { PathResolver, realPathOf } from '../real-path';

type Variables = Record<string, string>;

const SYSTEM_MKTEMP = '/usr/bin/mktemp';

/** Given no template, the system's mktemp ignores TMPDIR for a folder that all the user's programs share. */
const MKTEMP = `#!/bin/sh
flags= prefix=
while getopts :dqut: flag; do
  case $flag in
    d | q | u) flags="$flags -$flag" ;;
    t) prefix=$OPTARG ;;
    *) exec ${SYSTEM_MKTEMP} "$@" ;;
  esac
done
[ "$OPTIND" -le $# ] && exec ${SYSTEM_MKTEMP} "$@"
exec ${SYSTEM_MKTEMP} $flags "\${TMPDIR:-/tmp}/\${prefix:-tmp}.XXXXXXXXXX"
`;

/** Gives everyday tools what mounts give them on Linux, through variables and read-only files. */
export class ToolSupport {
  private readonly settingsFiles: SettingsFiles;

  constructor(private readonly services: Pick<Services, 'places' | 'config'>) {
    this.settingsFiles = new SettingsFiles(services.places.home);
  }

  /** Every confined command can read it, and none can write it. */
  get folder(): string {
    return join(realPathOf(this.services.places.cache), 'tools');
  }

  /** `cacheRoot` is writable, and holds the caches that had to move. */
  environment(env: Variables, plan: Mount[], cacheRoot: string): Variables {
    const nodeGyp = join(cacheRoot, 'node-gyp');
    return {
      // Older and newer versions of node-gyp each read one of these.
      npm_config_devdir: nodeGyp,
      npm_package_config_node_gyp_devdir: env.npm_config_devdir ?? nodeGyp,
      // Or git and the compilers, which go through xcrun, complain of its cache at each start.
      xcrun_db: `${env.TMPDIR}/xcrun_db`,
      ...this.npmSettings(env, plan),
      ...env,
      ...this.mktemp(env),
    };
  }

  private mktemp(env: Variables): Variables {
    if (findOnPath('mktemp', env) !== SYSTEM_MKTEMP) return {};
    return { PATH: dirname(this.keep('mktemp', MKTEMP, 0o500)) + delimiter + env.PATH };
  }

  private npmSettings(env: Variables, plan: Mount[]): Variables {
    const { places, config } = this.services;
    const resolver = new PathResolver();
    const { path } = resolver.resolve(join(places.home, '.npmrc'));
    if (env.NPM_CONFIG_USERCONFIG || accessTo(plan, path) !== 'hidden') return {};
    const { unreadable } = config.current.protected_paths;
    const text = this.settingsFiles.replacements(unreadable, env, resolver).get(path);
    return text === undefined ? {} : { npm_config_userconfig: this.keep('npmrc', text, 0o400) };
  }

  /** Stores a file under its content's digest, so that none changes while a command uses it. */
  private keep(name: string, text: string, mode: number): string {
    const digest = createHash('sha256').update(text).digest('hex').slice(0, 12);
    const path = join(this.folder, digest, name);
    if (existsSync(path)) return path;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, text, { mode });
    renameSync(draft, path);
    return path;
  }
}
