import { basename, join, resolve } from 'node:path';
import type { ShellRule } from '@shared/client-guards';
import type { RuleAction } from '@shared/rule';
import { z } from 'zod';
import { findRepository } from '../../../supervisor/engine/sandbox/git-repository';
import { isWithin } from '../../../supervisor/engine/sandbox/real-path';
import { SERVER_NAME } from '../adapter';
import { optionsIn } from '../arguments';
import {
  type ClientStart,
  type Findings,
  foldersDownTo,
  homeOf,
  type Layer,
  parseFrontMatter,
  parseJsonc,
} from './findings';

const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc'];
const AGENT_FOLDERS = ['agent', 'agents', 'mode', 'modes'];
const MANAGED_FOLDER =
  process.platform === 'darwin' ? '/Library/Application Support/opencode' : '/etc/opencode';
/** The keys of `permission` that can stand for the shell. */
const SHELL_KEY = /^(\*|bash\*?)$/;

const action = z.enum(['allow', 'ask', 'deny']);
const permissionSchema = z.union([
  action.transform((only) => ({ '*': only })),
  z.record(z.string(), z.union([action, z.record(z.string(), action)])),
]);
type Permission = Record<string, RuleAction | Record<string, RuleAction>>;
const agentSchema = z.object({
  name: z.string().optional(),
  permission: permissionSchema.default({}),
  tools: z.record(z.string(), z.boolean()).default({}),
});
type Agent = z.output<typeof agentSchema>;
const agentsSchema = z.record(z.string(), agentSchema).default({});
const configSchema = agentSchema.extend({
  agent: agentsSchema,
  mode: agentsSchema,
  mcp: z.record(z.string(), z.unknown()).default({}),
});
type Config = Layer<z.output<typeof configSchema>>;

function agentFiles(folder: string, findings: Findings): Config[] {
  const paths = AGENT_FOLDERS.flatMap((name) => findings.filesIn(join(folder, name), '.md'));
  return paths.flatMap((path) =>
    findings.file(path, configSchema, (text) => ({
      agent: { [basename(path, '.md')]: parseFrontMatter(text) },
    })),
  );
}

/** From the weakest to the strongest. */
function configLayers(start: ClientStart, findings: Findings): Config[] {
  const { env, workspace } = start;
  const from = (path: string): Config[] => findings.file(path, configSchema, parseJsonc);
  const configsIn = (folder: string): Config[] =>
    CONFIG_NAMES.flatMap((name) => from(join(folder, name)));
  const variable = (name: string, wrap: (value: unknown) => unknown): Config[] =>
    findings.layer(name, configSchema, () => wrap(parseJsonc(env[name] || '{}')));
  const global = join(env.XDG_CONFIG_HOME || join(homeOf(start), '.config'), 'opencode');
  const top = findRepository(workspace)?.root ?? '/';
  const projects = env.OPENCODE_DISABLE_PROJECT_CONFIG
    ? []
    : foldersDownTo(workspace).filter((folder) => isWithin(folder, top));
  const folders = new Set(
    [...projects.toReversed(), homeOf(start)].map((folder) => join(folder, '.opencode')),
  );
  if (env.OPENCODE_CONFIG_DIR) folders.add(resolve(workspace, env.OPENCODE_CONFIG_DIR));
  return [
    ...from(join(global, 'config.json')),
    ...configsIn(global),
    ...(env.OPENCODE_CONFIG ? from(resolve(workspace, env.OPENCODE_CONFIG)) : []),
    ...projects.flatMap(configsIn),
    ...agentFiles(global, findings),
    ...[...folders].flatMap((folder) => [...configsIn(folder), ...agentFiles(folder, findings)]),
    ...variable('OPENCODE_CONFIG_CONTENT', (config) => config),
    ...configsIn(MANAGED_FOLDER),
    ...variable('OPENCODE_PERMISSION', (permission) => ({ permission })),
  ];
}

/** Layers are merged key by key, and a key keeps its first place. Then the last match wins. */
function mergedRules(layers: Layer<Agent>[], agent?: string): ShellRule[] {
  const merged = new Map<string, Map<string, ShellRule>>();
  const whole = new Set<string>();
  for (const { origin, settings } of layers) {
    const { bash } = settings.tools;
    const legacy: Permission = bash === undefined ? {} : { bash: bash ? 'allow' : 'deny' };
    const permission: Permission = { ...legacy, ...settings.permission };
    for (const [key, entry] of Object.entries(permission)) {
      if (!SHELL_KEY.test(key)) continue;
      const isWhole = typeof entry === 'string';
      // A single action and a table of patterns replace each other.
      const earlier = isWhole || whole.has(key) ? undefined : merged.get(key);
      const rules = earlier ?? new Map<string, ShellRule>();
      merged.set(key, rules);
      if (isWhole) whole.add(key);
      else whole.delete(key);
      for (const [pattern, action] of Object.entries(isWhole ? { '*': entry } : entry)) {
        const name = agent === undefined ? key : `agent.${agent}.${key}`;
        const text = isWhole ? name : `${name}: ${pattern}`;
        rules.set(pattern, { action, syntax: 'glob', pattern, text, origin, agent });
      }
    }
  }
  return [...merged.values()].flatMap((rules) => [...rules.values()]).reverse();
}

function layersByAgent(layers: Config[]): Map<string, Layer<Agent>[]> {
  const byAgent = new Map<string, Layer<Agent>[]>();
  for (const { origin, settings } of layers) {
    for (const [key, agent] of Object.entries({ ...settings.mode, ...settings.agent })) {
      const name = agent.name ?? key;
      byAgent.set(name, [...(byAgent.get(name) ?? []), { origin, settings: agent }]);
    }
  }
  return byAgent;
}

export function readOpencodeGuards(start: ClientStart, findings: Findings): void {
  const layers = configLayers(start, findings);
  // Only Watchdeck's plugin says which agent makes a call.
  const hasPlugin =
    start.isLaunched && !optionsIn(start.args).includes('--pure') && !start.env.OPENCODE_PURE;
  for (const [agent, own] of layersByAgent(layers)) {
    const rules = mergedRules(own, agent);
    if (hasPlugin) findings.shell.push(...rules);
    else if (rules.some((rule) => rule.action !== 'allow')) {
      findings.notCarried.add(
        `The shell rules of the agent "${agent}", as a call does not name its agent.`,
      );
    }
  }
  // The permanent set-up denies the whole shell, only so that Watchdeck's tools are used.
  const isSetUp = !start.isLaunched || layers.some(({ settings }) => SERVER_NAME in settings.mcp);
  const turnsShellOff = ({ action, text }: ShellRule): boolean =>
    action === 'deny' && text === 'bash';
  findings.shell.push(...mergedRules(layers).filter((rule) => !isSetUp || !turnsShellOff(rule)));
}
