import { join } from 'node:path';
import { expandHome } from '../../../base/config/fields';
import { MOVABLE_FOLDERS } from '../built-in-protections';
import type { PathResolver } from '../real-path';
import {
  bundlerSettings,
  gradleSettings,
  lineSettings,
  mavenSettings,
  npmSettings,
  nugetSettings,
  tomlSettings,
  yamlSettings,
} from './settings-filters';
import { readSmallFile } from './small-files';

interface KnownFile {
  /** Under the home folder. Each is also a credential store, or nothing would replace it. */
  names: string[];
  /** Matches the programs that read it. Absent where they can use its logins without reading them. */
  readers?: RegExp;
  filter(text: string): string;
}

/** Files that hold both settings and tokens. */
export const SETTINGS_FILES: KnownFile[] = [
  { names: ['.npmrc'], filter: npmSettings },
  { names: ['.config/pnpm/rc'], readers: /\bpnp[mx]\b/, filter: npmSettings },
  { names: ['.yarnrc.yml'], readers: /\byarn\b/, filter: yamlSettings },
  { names: ['.yarnrc'], readers: /\byarn\b/, filter: lineSettings },
  { names: ['.bunfig.toml', '.config/.bunfig.toml'], readers: /\bbunx?\b/, filter: tomlSettings },
  {
    names: ['.config/pip/pip.conf', '.pip/pip.conf'],
    readers: /\bpip[3x]?\b/,
    filter: lineSettings,
  },
  { names: ['.config/uv/uv.toml'], readers: /\buvx?\b/, filter: tomlSettings },
  { names: ['.condarc'], readers: /\b(conda|(micro)?mamba)\b/, filter: yamlSettings },
  { names: ['.config/go/env'], readers: /\bgo\b/, filter: lineSettings },
  { names: ['.cargo/config.toml', '.cargo/config'], readers: /\bcargo\b/, filter: tomlSettings },
  { names: ['.bundle/config'], readers: /\bbundler?\b/, filter: bundlerSettings },
  { names: ['.gradle/gradle.properties'], readers: /\bgradlew?\b/, filter: gradleSettings },
  { names: ['.m2/settings.xml'], readers: /\bmvnw?\b/, filter: mavenSettings },
  {
    names: ['.nuget/NuGet/NuGet.Config', '.config/NuGet/NuGet.Config'],
    readers: /\b(dotnet|nuget|msbuild)\b/,
    filter: nugetSettings,
  },
];

/** A login in an address, or a token or password with a name, outside a comment line. */
const LOGIN = /^(?![ \t]*[#;]).*(:\/\/[^/\s]+@|token|password|_auth|AuthIdent)/im;

/** The usual place of a file, and the one that a variable has moved it to. */
function placesOf(name: string, home: string, env: Record<string, string>): string[] {
  const moved = Object.entries(MOVABLE_FOLDERS).flatMap(([variable, usual]) => {
    const folder = env[variable];
    return folder && name.startsWith(`${usual}/`) ? join(folder, name.slice(usual.length)) : [];
  });
  return [join(home, name), ...moved];
}

/** Gives settings files less their secrets. It parses one again only when its text has changed. */
export class SettingsFiles {
  /** By real path. */
  private readonly last = new Map<
    string,
    { original: string; filtered: string; file: KnownFile }
  >();

  constructor(private readonly home: string) {}

  /** By real path. A file that the operator lists as `unreadable` gives nothing away. */
  replacements(
    unreadable: string[],
    env: Record<string, string>,
    resolver: PathResolver,
  ): Map<string, string> {
    const { home } = this;
    const listed = unreadable.map((name) => expandHome(name, home));
    const texts = new Map<string, string>();
    for (const file of SETTINGS_FILES) {
      for (const name of file.names.flatMap((usual) => placesOf(usual, home, env))) {
        const { path, kind } = resolver.resolve(name);
        if (kind !== 'file') {
          this.last.delete(path);
          continue;
        }
        const isListed = listed.includes(path) || listed.includes(name);
        const original = isListed ? '' : (readSmallFile(path) ?? '');
        let known = this.last.get(path);
        if (known?.original !== original) {
          known = { original, filtered: file.filter(original.replaceAll('\0', '')), file };
          this.last.set(path, known);
        }
        texts.set(path, known.filtered);
      }
    }
    return texts;
  }

  /** The real paths of the files that hold a login, and that a program of this command reads. */
  withLoginsFor(command: string): string[] {
    return [...this.last]
      .filter(([, { original, file }]) => file.readers?.test(command) && LOGIN.test(original))
      .map(([path]) => path);
  }
}
