import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { findRepository } from '../../../supervisor/engine/sandbox/git-repository';
import { optionsIn, valuesOf } from '../arguments';
import { type ClientStart, type Findings, homeOf, type Layer, parseJsonc } from './findings';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const list = z.array(z.string()).default([]);
const settingsSchema = z.object({
  permissions: z.object({ allow: list, ask: list, deny: list }).prefault({}),
  hooks: z
    .object({ PreToolUse: z.array(z.object({ matcher: z.string().optional() })).default([]) })
    .prefault({}),
  sandbox: z
    .object({ filesystem: z.object({ denyRead: list, denyWrite: list }).prefault({}) })
    .prefault({}),
  disableAllHooks: z.boolean().optional(),
});

export interface ClaudeLayer extends Layer<z.output<typeof settingsSchema>> {
  /** The folders that a rule's `/path` may start from. */
  roots: string[];
}

/** An option that takes a list, as in `--tools Read Edit` or `--tools=Read,Edit`. */
export function listOption(args: string[], ...names: string[]): string[] | undefined {
  const values: string[] = [];
  let isTaking = false;
  for (const arg of optionsIn(args)) {
    const name = names.find((each) => arg === each || arg.startsWith(`${each}=`));
    if (name !== undefined) values.push(arg.slice(name.length + 1));
    else if (isTaking && !arg.startsWith('-')) values.push(arg);
    if (arg.startsWith('-')) isTaking = name !== undefined;
  }
  if (values.length === 0) return undefined;
  return values.flatMap((value) => value.match(/(?:\([^)]*\)|[^\s,])+/g) ?? []);
}

export function userFolder(start: ClientStart): string {
  return start.env.CLAUDE_CONFIG_DIR || join(homeOf(start), '.claude');
}

/** Every layer of Claude Code's settings, from the weakest to the strongest. */
export function claudeLayers(start: ClientStart, findings: Findings): ClaudeLayer[] {
  const { args, workspace } = start;
  const from = (path: string, root = dirname(path)): ClaudeLayer[] =>
    findings
      .file(path, settingsSchema, parseJsonc)
      .map((layer) => ({ ...layer, roots: [...new Set([root, workspace])] }));
  const inline = (origin: string, read: () => unknown): ClaudeLayer[] =>
    findings.layer(origin, settingsSchema, read).map((layer) => ({ ...layer, roots: [workspace] }));

  const sources = listOption(args, '--setting-sources') ?? ['user', 'project', 'local'];
  const projects = [...new Set([findRepository(workspace)?.root ?? workspace, workspace])];
  const inProjects = (source: string, name: string): ClaudeLayer[] =>
    sources.includes(source)
      ? projects.flatMap((folder) => from(join(folder, '.claude', name), folder))
      : [];
  const user = join(userFolder(start), 'settings.json');
  const given = valuesOf(args, '--settings').at(-1) ?? '{}';
  const readGiven = (): string =>
    given.trimStart().startsWith('{') ? given : readFileSync(resolve(workspace, given), 'utf8');
  const deny = listOption(args, '--disallowedTools', '--disallowed-tools');
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const dropIns = findings.filesIn(join(managed, 'managed-settings.d'), '.json');
  return [
    ...(sources.includes('user') ? from(user) : []),
    ...inProjects('project', 'settings.json'),
    ...inProjects('local', 'settings.local.json'),
    ...inline('--settings', () => parseJsonc(readGiven())),
    ...inline('--disallowedTools', () => ({ permissions: { deny } })),
    ...[join(managed, 'managed-settings.json'), ...dropIns].flatMap((path) => from(path)),
  ];
}
