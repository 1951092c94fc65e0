import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { quote } from '../../../supervisor/base/shell-syntax/script';
import { SERVER_NAME } from '../adapter';
import { optionsIn, valuesOf } from '../arguments';
import { namesTool } from './claude-guards';
import { type ClientStart, type Findings, foldersDownTo, homeOf, type Layer } from './findings';
import { readStarlarkCalls } from './starlark-calls';

const SYSTEM_FOLDER = '/etc/codex';
const ACTIONS = { forbidden: 'deny', prompt: 'ask' } as const;
const WRITING_OPTIONS = ['--full-auto', '--yolo', '--dangerously-bypass-approvals-and-sandbox'];

const table = z.record(z.string(), z.unknown());
const hooksSchema = z.object({
  hooks: z
    .object({ PreToolUse: z.array(z.object({ matcher: z.string().optional() })).default([]) })
    .prefault({}),
});
const configSchema = hooksSchema.extend({
  sandbox_mode: z.string().optional(),
  default_permissions: z.string().optional(),
  approval_policy: z.unknown().optional(),
  shell_environment_policy: table.optional(),
  features: z.object({ shell_tool: z.boolean().optional() }).prefault({}),
  mcp_servers: table.default({}),
  profile: z.string().optional(),
  profiles: table.default({}),
});
type Config = Layer<z.output<typeof configSchema>>;

const word = z.union([z.string(), z.array(z.string())]);
const prefixRuleSchema = z.object({ pattern: z.array(word), decision: z.string().optional() });
type PrefixRule = z.output<typeof prefixRuleSchema>;

const requiredWord = z
  .object({ token: z.string().optional(), any_of: z.array(z.string()).default([]) })
  .transform(({ token, any_of }) => token ?? any_of);
const requirementsSchema = z.object({
  allowed_sandbox_modes: z.array(z.string()).optional(),
  rules: z
    .object({
      prefix_rules: z
        .array(prefixRuleSchema.extend({ pattern: z.array(requiredWord) }))
        .default([]),
    })
    .prefault({}),
});

function addPrefixRule(
  { pattern, decision }: PrefixRule,
  origin: string,
  findings: Findings,
): void {
  if (decision !== 'forbidden' && decision !== 'prompt') return;
  const prefixes = pattern.reduce<string[]>(
    (starts, choices) =>
      starts.flatMap((start) => [choices].flat().map((choice) => `${start}${quote(choice)} `)),
    [''],
  );
  for (const prefix of prefixes) {
    const text = `${prefix}*`;
    findings.shell.push({ action: ACTIONS[decision], syntax: 'glob', pattern: text, text, origin });
  }
}

function readRuleFile(path: string, findings: Findings): void {
  const decode = (text: string): unknown[] => {
    const { calls, isComplete } = readStarlarkCalls(text);
    if (!isComplete) findings.notCarried.add(`The rules that ${path} makes with code.`);
    const rules = calls.filter(({ name }) => name === 'prefix_rule');
    return rules.map(({ args }) => ({ pattern: args[0], decision: args[1], ...args }));
  };
  for (const { settings } of findings.file(path, z.array(prefixRuleSchema), decode)) {
    for (const rule of settings) addPrefixRule(rule, path, findings);
  }
}

/** Codex takes a value that is no TOML as a string. */
function parseOverride(setting: string): unknown {
  try {
    return parseToml(setting);
  } catch {
    return parseToml(
      setting.replace(/=(.*)$/s, (_all, value: string) => `=${JSON.stringify(value)}`),
    );
  }
}

function optionValues(args: string[], short: string, long: string): string[] {
  const joined = optionsIn(args).filter((arg) => new RegExp(`^${short}[^=]`).test(arg));
  return [...valuesOf(args, short), ...valuesOf(args, long), ...joined.map((arg) => arg.slice(2))];
}

/** From the weakest to the strongest. */
function configLayers(
  folders: string[],
  home: string,
  args: string[],
  findings: Findings,
): Config[] {
  const from = (path: string): Config[] => findings.file(path, configSchema, parseToml);
  const files = folders.flatMap((folder) => from(join(folder, 'config.toml')));
  const overrides = optionValues(args, '-c', '--config').flatMap((setting) =>
    findings.layer('-c', configSchema, () => parseOverride(setting)),
  );
  const name =
    optionValues(args, '-p', '--profile').at(-1) ??
    [...files, ...overrides].findLast(({ settings }) => settings.profile)?.settings.profile;
  if (name === undefined) return [...files, ...overrides];
  const profiles = files.flatMap(({ origin, settings }) =>
    findings.layer(origin, configSchema, () => settings.profiles[name] ?? {}),
  );
  return [...files, ...profiles, ...from(join(home, `${name}.config.toml`)), ...overrides];
}

function findReadOnly(layers: Config[], args: string[]): Findings['readOnly'] {
  const given = optionValues(args, '-s', '--sandbox').at(-1);
  if (given === 'read-only') return { text: 'writes, by read-only', origin: '--sandbox' };
  if (given !== undefined || optionsIn(args).some((arg) => WRITING_OPTIONS.includes(arg))) {
    return undefined;
  }
  const modeOf = ({ settings }: Config): string | undefined =>
    settings.sandbox_mode ?? settings.default_permissions?.replace(/^:/, '');
  const deciding = layers.findLast(modeOf);
  if (deciding === undefined || modeOf(deciding) !== 'read-only') return undefined;
  return { text: 'writes, by read-only', origin: deciding.origin };
}

function noteLosses(layers: Config[], { notCarried }: Findings): void {
  for (const { origin, settings } of layers) {
    if (settings.approval_policy === 'untrusted') {
      notCarried.add(`approval_policy in ${origin}. Watchdeck's "ask" mode does the same.`);
    }
    if (settings.shell_environment_policy !== undefined) {
      notCarried.add(`shell_environment_policy in ${origin}. Watchdeck withholds by secret_names.`);
    }
    if (settings.default_permissions?.startsWith(':') === false) {
      notCarried.add(`The permission profile that ${origin} names. Use protected_paths.`);
    }
  }
}

export function readCodexGuards(start: ClientStart, findings: Findings): void {
  const { args, env, workspace } = start;
  const home = env.CODEX_HOME || join(homeOf(start), '.codex');
  const projects = foldersDownTo(workspace)
    .map((folder) => join(folder, '.codex'))
    .filter((folder) => folder !== home && dirname(folder) !== homeOf(start));
  const folders = [SYSTEM_FOLDER, home, ...projects];
  const layers = configLayers(folders, home, args, findings);
  const isOwn = ({ origin }: Config): boolean => !projects.includes(dirname(origin));
  // Codex ignores the settings of a project that is not trusted, so those must loosen nothing.
  findings.readOnly = findReadOnly(layers, args) ?? findReadOnly(layers.filter(isOwn), args);

  const shell = layers.findLast(({ settings }) => settings.features.shell_tool !== undefined);
  const isSetUp =
    !start.isLaunched || layers.some(({ settings }) => SERVER_NAME in settings.mcp_servers);
  const isDisabled = valuesOf(args, '--disable').includes('shell_tool');
  if (!isSetUp && (isDisabled || shell?.settings.features.shell_tool === false)) {
    const written = { text: 'shell_tool = false', origin: shell?.origin ?? '--disable' };
    findings.shell.push({ ...written, action: 'deny', syntax: 'glob', pattern: '*' });
  }
  const requirements = join(SYSTEM_FOLDER, 'requirements.toml');
  for (const { origin, settings } of findings.file(requirements, requirementsSchema, parseToml)) {
    for (const rule of settings.rules.prefix_rules) addPrefixRule(rule, origin, findings);
    if (settings.allowed_sandbox_modes?.every((mode) => mode === 'read-only')) {
      findings.readOnly = { text: 'writes, by read-only', origin };
    }
  }
  for (const folder of folders) {
    for (const path of findings.filesIn(join(folder, 'rules'), '.rules'))
      readRuleFile(path, findings);
  }
  // In Codex the strictest match wins.
  findings.shell.sort(
    (one, other) => Number(other.action === 'deny') - Number(one.action === 'deny'),
  );

  noteLosses(layers, findings);
  const hookFiles = folders.flatMap((folder) =>
    findings.file(join(folder, 'hooks.json'), hooksSchema, JSON.parse),
  );
  for (const { origin, settings } of [...layers, ...hookFiles]) {
    if (settings.hooks.PreToolUse.some(({ matcher }) => namesTool(matcher, 'Bash'))) {
      findings.notCarried.add(`The Bash hooks in ${origin}, as Codex's own shell is off.`);
    }
  }
}
