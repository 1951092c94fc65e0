import { shellKindSchema } from '@shared/tools/shell-tool';
import { isNode, LineCounter, parseDocument } from 'yaml';
import type { Alerts } from '../runtime/alerts';
import type { Config, configSchema } from './schema';
import type { WatchedFile } from './watched-file';

interface Finding {
  key: (string | number)[];
  cause: string;
}

/** Entries of `protected_paths` that are taken as a plain name in the workspace. */
const PLAIN_NAMES: [RegExp, string][] = [
  [/^\s*$/, 'it is blank'],
  [/^\$\{?\w+\}?(\/|$)/, 'only $HOME is expanded. Give the full path'],
  [/^~[\w.-]+\//, 'only ~/ is expanded. Give the full path'],
  [/^!/, 'an entry cannot be negated. List the path under except'],
];

function* protectedPathFindings({ protected_paths }: Config): Generator<Finding> {
  for (const [list, entries] of Object.entries(protected_paths)) {
    for (const [index, entry] of entries.entries()) {
      const [, cause] = PLAIN_NAMES.find(([form]) => form.test(entry)) ?? [];
      if (cause === undefined) continue;
      yield {
        key: ['protected_paths', list, index],
        cause: `"${entry}" means only a file of that very name, as ${cause}`,
      };
    }
  }
}

function* findingsOf(config: Config, platform: NodeJS.Platform): Generator<Finding> {
  const { shell_kind, limits, caches } = config;
  yield* protectedPathFindings(config);
  if (shell_kind !== undefined && !shellKindSchema.safeParse(shell_kind).success) {
    yield {
      key: ['shell_kind'],
      cause: `shell_kind "${shell_kind}" is none of ${shellKindSchema.options.join(', ')}, so WATCHDECK_SHELL or the machine's own shell applies`,
    };
  }
  if (platform !== 'linux' && (limits.processes ?? limits.memory_mb) !== undefined) {
    yield { key: ['limits'], cause: 'limits hold only on Linux' };
  }
  if (caches.folders.length > 0 && !(platform === 'linux' && caches.overlays)) {
    yield { key: ['caches', 'folders'], cause: 'caches.folders needs overlays, on Linux' };
  }
}

/**
 * Names, each with its line, the settings of a valid file that cannot have their effect. They do
 * not make the file invalid, which would also drop the rules and the protections around them.
 */
export function ineffectiveSettings(
  { path, text, current }: { path: string; text: string | undefined; current: Config },
  platform = process.platform,
): string[] {
  const findings = [...findingsOf(current, platform)];
  if (findings.length === 0) return [];
  const lineCounter = new LineCounter();
  const document = parseDocument(text ?? '', { lineCounter });
  return findings.map(({ key, cause }) => {
    const node = document.getIn(key, true);
    const offset = isNode(node) ? node.range?.[0] : undefined;
    const line = offset === undefined ? '' : `, line ${lineCounter.linePos(offset).line}`;
    return `${path}${line}: ${cause}.`;
  });
}

/** Keeps an alert up for as long as `config.yml` has such settings. */
export function watchIneffectiveSettings(
  file: WatchedFile<typeof configSchema>,
  alerts: Alerts,
): void {
  const id = 'ineffective-settings';
  const check = (): void => {
    const found = ineffectiveSettings(file);
    const text = `${found.join(' ')} The rest of the file is in force.`;
    if (found.length === 0) alerts.clear(id);
    else alerts.raise({ id, severity: 'warning', text });
  };
  file.changed.on(check);
  check();
}
