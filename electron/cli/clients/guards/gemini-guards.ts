import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ShellRule } from '@shared/client-guards';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { SERVER_NAME } from '../adapter';
import { valuesOf } from '../arguments';
import { namesTool } from './claude-guards';
import { type ClientStart, type Findings, homeOf, type Layer, parseJsonc } from './findings';

const SHELL_TOOL = 'run_shell_command';
const SHELL_ENTRY = /^(?:run_shell_command|ShellTool)(?:\((.*)\))?$/s;
const ACTIONS = { allow: 'allow', ask_user: 'ask', deny: 'deny' } as const;
/** A rule's rank is its tier plus a thousandth of its priority. Settings lie high in the user's. */
const RANKS = {
  extension: 2,
  user: 4,
  core: 4.25,
  allowed: 4.3,
  confirmed: 4.35,
  excluded: 4.4,
  admin: 5,
};
const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};
/** How an `argsPattern` begins where it is about the command. */
const COMMAND_ARGUMENT = /^(?:\\x00|\\0)?\\?"command\\?":\\?"/;

const names = z.union([z.string().transform((name) => [name]), z.array(z.string())]);
const ruleSchema = z.object({
  toolName: names.default([]),
  mcpName: z.string().optional(),
  subagent: z.string().optional(),
  toolAnnotations: z.unknown().optional(),
  commandPrefix: names.optional(),
  commandRegex: z.string().optional(),
  argsPattern: z.string().optional(),
  decision: z.enum(['allow', 'ask_user', 'deny']),
  priority: z.number().default(0),
  modes: z.array(z.string()).default([]),
  interactive: z.boolean().optional(),
});
type PolicyRule = z.output<typeof ruleSchema>;
const policySchema = z.object({ rule: z.array(ruleSchema).default([]) });

const list = z.array(z.string()).default([]);
const settingsSchema = z.object({
  tools: z
    .object({
      core: z.array(z.string()).optional(),
      allowed: list,
      exclude: list,
      confirmationRequired: list,
    })
    .prefault({}),
  policyPaths: list,
  adminPolicyPaths: list,
  mcpServers: z.record(z.string(), z.unknown()).default({}),
  hooks: z
    .object({ BeforeTool: z.array(z.object({ matcher: z.string().optional() })).default([]) })
    .prefault({}),
});
type Settings = Layer<z.output<typeof settingsSchema>>;

type Ranked = ShellRule & { rank: number };
type Matcher = Pick<ShellRule, 'syntax' | 'pattern' | 'text'>;

function prefixMatcher(prefix: string | undefined): Matcher {
  const pattern = prefix ? `${prefix.trim()} *` : '*';
  return { syntax: 'glob', pattern, text: prefix ? pattern : SHELL_TOOL };
}

/** Undefined where the rule is about other arguments than the command. */
function matchersOf({
  commandPrefix,
  commandRegex,
  argsPattern,
}: PolicyRule): Matcher[] | undefined {
  if (commandPrefix !== undefined) return commandPrefix.map(prefixMatcher);
  const text = commandRegex ?? argsPattern;
  if (text === undefined) return [prefixMatcher(undefined)];
  // Gemini CLI matches against JSON, in which a quote ends the command.
  const pattern = text.replace(COMMAND_ARGUMENT, '').replace(/(?<!\\)"$/, '$');
  if (commandRegex !== undefined || COMMAND_ARGUMENT.test(text)) {
    return [{ syntax: 'regex', pattern, text }];
  }
  return text.includes('"') ? undefined : [{ syntax: 'regex', pattern: `(?s).*(?:${text})`, text }];
}

/** The mode of a call is unknown, so a restriction holds in all, and an exception must too. */
function isAboutShell(rule: PolicyRule): boolean {
  const { toolName, modes } = rule;
  const isSugar = rule.commandPrefix !== undefined || rule.commandRegex !== undefined;
  const isNamed =
    toolName.length === 0 ? isSugar : toolName.includes(SHELL_TOOL) || toolName.includes('*');
  if (!isNamed || rule.mcpName !== undefined || rule.toolAnnotations !== undefined) return false;
  if (rule.decision !== 'allow') return modes.length === 0 || modes.some((mode) => mode !== 'plan');
  const isUnconditional = rule.subagent === undefined && rule.interactive === undefined;
  return isUnconditional && (modes.length === 0 || modes.includes('default'));
}

function policyRules(paths: string[], tier: number, findings: Findings): Ranked[] {
  const isFile = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  const files = paths.flatMap((path) => (isFile(path) ? path : findings.filesIn(path, '.toml')));
  const layers = files.flatMap((path) => findings.file(path, policySchema, parseToml));
  return layers.flatMap(({ origin, settings }) =>
    settings.rule.filter(isAboutShell).flatMap((rule) => {
      const matchers = matchersOf(rule);
      if (matchers === undefined && rule.decision !== 'allow') {
        findings.notCarried.add(`The rule with the argsPattern ${rule.argsPattern} in ${origin}.`);
      }
      const rank = tier + rule.priority / 1000;
      const action = ACTIONS[rule.decision];
      return (matchers ?? []).map((matcher) => ({ ...matcher, action, origin, rank }));
    }),
  );
}

function settingRules({ origin, settings: { tools } }: Settings, isSetUp: boolean): Ranked[] {
  const from = (entries: string[], action: ShellRule['action'], rank: number): Ranked[] =>
    entries.flatMap((entry) => {
      const match = SHELL_ENTRY.exec(entry);
      return match ? { ...prefixMatcher(match[1]), text: entry, action, origin, rank } : [];
    });
  // The permanent set-up excludes the whole shell, only so that Watchdeck's tools are used.
  const excluded = tools.exclude.filter((entry) => !isSetUp || entry !== SHELL_TOOL);
  const unlisted = { ...prefixMatcher(undefined), text: 'all that tools.core leaves out', origin };
  return [
    ...from(excluded, 'deny', RANKS.excluded),
    ...from(tools.confirmationRequired, 'ask', RANKS.confirmed),
    ...from(tools.allowed, 'allow', RANKS.allowed),
    ...from(tools.core ?? [], 'allow', RANKS.core),
    ...(tools.core ? [{ ...unlisted, action: 'deny' as const, rank: RANKS.core - 0.01 }] : []),
  ];
}

export function readGeminiGuards(start: ClientStart, findings: Findings): void {
  const { args, env, workspace } = start;
  const home = env.GEMINI_CLI_HOME || homeOf(start);
  const own = join(home, '.gemini');
  const system = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';
  const project = join(workspace, '.gemini', 'settings.json');
  const layers = [
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(system, 'system-defaults.json'),
    ...new Set([join(own, 'settings.json'), project]),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, 'settings.json'),
  ].flatMap((path) => findings.file(path, settingsSchema, parseJsonc));
  const named = (option: string, key: 'policyPaths' | 'adminPolicyPaths'): string[] =>
    [
      ...valuesOf(args, option).flatMap((value) => value.split(',')),
      ...layers.flatMap(({ origin, settings }) => (origin === project ? [] : settings[key])),
    ].map((path) =>
      resolve(
        workspace,
        path.replace(/^~(?=\/)/, () => home),
      ),
    );
  const isSetUp =
    !start.isLaunched || layers.some(({ settings }) => SERVER_NAME in settings.mcpServers);
  const extensions = findings
    .filesIn(join(own, 'extensions'))
    .map((path) => join(path, 'policies'));
  const projectPolicies = layers
    .flatMap(({ origin, settings }) => (origin === project ? settings.policyPaths : []))
    .map((path) => resolve(workspace, path));
  const restricts = ({ action }: Ranked): boolean => action !== 'allow';

  const rules = [
    ...policyRules(
      [join(system, 'policies'), ...named('--admin-policy', 'adminPolicyPaths')],
      RANKS.admin,
      findings,
    ),
    ...policyRules(
      [join(own, 'policies'), ...named('--policy', 'policyPaths')],
      RANKS.user,
      findings,
    ),
    // Neither an extension nor a project, which may be untrusted, can lift a rule of the user's.
    ...policyRules(projectPolicies, RANKS.user, findings).filter(restricts),
    ...policyRules(extensions, RANKS.extension, findings).filter(restricts),
    ...layers.flatMap((layer) =>
      settingRules(layer, isSetUp).filter(
        (rule) => layer.origin !== project || restricts(rule) || rule.rank === RANKS.core,
      ),
    ),
  ];
  rules.sort(
    (one, other) => other.rank - one.rank || Number(restricts(other)) - Number(restricts(one)),
  );
  findings.shell.push(...rules.map(({ rank: _rank, ...rule }) => rule));
  for (const { origin, settings } of layers) {
    if (settings.hooks.BeforeTool.some(({ matcher }) => namesTool(matcher, SHELL_TOOL))) {
      findings.notCarried.add(
        `The ${SHELL_TOOL} hooks in ${origin}, as Gemini CLI's own shell is off.`,
      );
    }
  }
}
