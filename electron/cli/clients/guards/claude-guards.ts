import { join, resolve } from 'node:path';
import type { PathRule } from '@shared/client-guards';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { SERVER_NAME } from '../adapter';
import { optionsIn } from '../arguments';
import { ownerKind } from '../owners';
import { type ClaudeLayer, claudeLayers, listOption, userFolder } from './claude-settings';
import { type ClientStart, Findings, homeOf } from './findings';

const RULE = /^(\w+)(?:\((.*)\))?$/s;
const ACCESS_OF_TOOL: Record<string, PathRule['access']> = { Read: 'read', Edit: 'write' };
/** With these a mod is not loaded, or the client outlives the launch's files. */
const OPTIONS_WITHOUT_MOD = ['--bare', '--safe-mode', '--restricted', '--bg', '--background'];
const VARIABLES_WITHOUT_MOD = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

const agentSchema = z.object({
  name: z.string().default(''),
  disallowedTools: z.union([z.string(), z.array(z.string())]).default([]),
});

type Place = Pick<PathRule, 'folder' | 'glob'>;

/** Paths are written as in a .gitignore, where a name with no slash matches at any depth. */
function placesOf(path: string, { roots }: ClaudeLayer, start: ClientStart): Place[] {
  const glob = path.replace(/^(\/\/|~\/|\.\/|\/)/, '').replace(/\/$/, '') || '**';
  if (path.startsWith('//')) return [{ folder: '/', glob }];
  if (path.startsWith('~/')) return [{ folder: homeOf(start), glob }];
  if (path.startsWith('/')) return roots.map((folder) => ({ folder, glob }));
  const [above = ''] = /^(\.\.\/)*/.exec(glob) ?? [];
  const anchored = glob.includes('/') ? glob.slice(above.length) : `**/${glob}`;
  return [{ folder: resolve(start.workspace, above), glob: anchored }];
}

/** The permanent set-up denies the whole of Bash, only so that Watchdeck's tools are used. */
function isSetUp(layers: ClaudeLayer[], { isLaunched }: ClientStart): boolean {
  const allowed = layers.flatMap(({ settings }) => settings.permissions.allow);
  return !isLaunched || allowed.includes(`mcp__${SERVER_NAME}`);
}

function readRules(layers: ClaudeLayer[], start: ClientStart, findings: Findings): void {
  for (const action of ['deny', 'ask'] as const) {
    for (const layer of layers) {
      for (const text of layer.settings.permissions[action]) {
        const [, tool = '', content] = RULE.exec(text.trim()) ?? [];
        const written = { action, text, origin: layer.origin };
        const access = ACCESS_OF_TOOL[tool];
        if (access !== undefined && content) {
          const places = placesOf(content, layer, start);
          findings.paths.push(...places.map((place) => ({ ...written, ...place, access })));
        }
        if (tool !== 'Bash' || (text === 'Bash' && action === 'deny' && isSetUp(layers, start)))
          continue;
        const pattern = (content || '*').replace(/:\*$/, ' *').replace(/\\([()])/g, '$1');
        findings.shell.push({ ...written, syntax: 'glob', pattern });
      }
    }
  }
}

/** In the settings of Claude Code's own sandbox, one slash starts an absolute path. */
function readSandboxPaths(layer: ClaudeLayer, start: ClientStart, findings: Findings): void {
  const { denyRead, denyWrite } = layer.settings.sandbox.filesystem;
  const lists = [
    ['read', 'denyRead', denyRead],
    ['write', 'denyWrite', denyWrite],
  ] as const;
  for (const [access, key, paths] of lists) {
    for (const path of paths) {
      const written = { action: 'deny', text: `${key}: ${path}`, origin: layer.origin } as const;
      const places = placesOf(path.replace(/^\/(?!\/)/, '//'), layer, start);
      findings.paths.push(...places.map((place) => ({ ...written, ...place, access })));
    }
  }
}

/** A sub-agent that may not use Bash would still inherit Watchdeck's tools. */
function readSubAgents(start: ClientStart, findings: Findings): void {
  const folders = [userFolder(start), join(start.workspace, '.claude')];
  const paths = folders.flatMap((folder) => findings.filesIn(join(folder, 'agents'), '.md'));
  // Claude Code takes front matter that is no valid YAML, so only two of its keys are parsed.
  const decode = (text: string): unknown => {
    const [, head = ''] = text.split(/^---\s*$/m);
    return (
      parseYaml(head.match(/^(name|disallowedTools):.*(\n\s*- .*)*/gm)?.join('\n') ?? '') ?? {}
    );
  };
  for (const { origin, settings } of paths.flatMap((path) =>
    findings.file(path, agentSchema, decode),
  )) {
    const tools = [settings.disallowedTools].flat().flatMap((names) => names.split(/[\s,]+/));
    if (!tools.includes('Bash')) continue;
    const written = { text: `disallowedTools of ${settings.name}: Bash`, origin };
    const agent = ownerKind(settings.name);
    findings.shell.push({ ...written, action: 'deny', syntax: 'glob', pattern: '*', agent });
  }
}

function lacksBash({ args }: ClientStart): boolean {
  const tools = listOption(args, '--tools');
  if (tools === undefined) return optionsIn(args).includes('--restricted');
  return !tools.includes('Bash') && !tools.includes('default');
}

/** Whether a hook's matcher names the shell tool. One that matches every tool needs no carrying. */
export function namesTool(matcher: string | undefined, tool: string): boolean {
  if (!matcher || matcher === '*' || matcher === '.*') return false;
  try {
    return new RegExp(matcher.replaceAll(/\s*,\s*/g, '|')).test(tool);
  } catch {
    return false;
  }
}

export function readClaudeGuards(start: ClientStart, findings: Findings): void {
  const layers = claudeLayers(start, findings);
  if (lacksBash(start)) {
    const written = { text: 'Bash', origin: 'left out by --tools or --restricted' };
    findings.shell.push({ ...written, action: 'deny', syntax: 'glob', pattern: '*' });
  }
  readSubAgents(start, findings);
  readRules(layers, start, findings);
  for (const layer of layers) {
    readSandboxPaths(layer, start, findings);
    const hasHook = layer.settings.hooks.PreToolUse.some(({ matcher }) =>
      namesTool(matcher, 'Bash'),
    );
    if (hasHook && !start.isShellRouted) {
      findings.notCarried.add(`The Bash hooks in ${layer.origin}, as the built-in Bash is off.`);
    }
  }
}

/** Why the built-in Bash cannot be kept, as far as the arguments and the settings show it. */
export function obstacleToRouting(start: ClientStart): string | undefined {
  const option = OPTIONS_WITHOUT_MOD.find((each) => optionsIn(start.args).includes(each));
  const variable = VARIABLES_WITHOUT_MOD.find((name) => start.env[name]);
  if (option ?? variable) return `${option ?? variable} is given`;
  if (lacksBash(start)) return '--tools leaves it out';
  const layers = claudeLayers(start, new Findings());
  const denying = layers.find(({ settings }) => settings.permissions.deny.includes('Bash'));
  if (denying !== undefined) return `${denying.origin} denies it`;
  const deciding = layers.findLast(({ settings }) => settings.disableAllHooks !== undefined);
  return deciding?.settings.disableAllHooks ? `${deciding.origin} turns hooks off` : undefined;
}
