import { isAbsolute, sep } from 'node:path';
import { unifiedDiff } from '@shared/display/unified-diff';
import type { AgentQuestion } from '@shared/inbox';
import type { ToolUse } from '@shared/turn';
import { z } from 'zod';

/** A model wrote it, so any field may be missing or of another type. */
export type ToolInput = Record<string, unknown>;

/** How to read the input of each of a client's own tools, by the tool's name. */
export type ToolReaders = Record<string, (input: ToolInput) => ToolUse>;

const PATCH_PATH = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;

const optionSchema = z.object({ label: z.string(), description: z.string().optional() });
const questionsSchema = z.array(
  z.object({
    question: z.string(),
    options: z.array(optionSchema).nullish(),
    multiSelect: z.boolean().optional(),
    multiple: z.boolean().optional(),
  }),
);

export function asInput(value: unknown): ToolInput {
  return typeof value === 'object' && value !== null ? (value as ToolInput) : {};
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function reading(path: unknown): ToolUse {
  return { kind: 'read', paths: [textOf(path) || '.'] };
}

export function searching(path: unknown, pattern: unknown): ToolUse {
  return { kind: 'search', paths: [textOf(path) || '.'], pattern: textOf(pattern) };
}

export function fetching(target: unknown): ToolUse {
  return { kind: 'fetch', target: textOf(target) };
}

export function replacing(path: unknown, before: unknown, after: unknown): ToolUse {
  return { kind: 'edit', paths: [textOf(path)], diff: unifiedDiff(textOf(before), textOf(after)) };
}

/** For the patch format of Codex, which opencode also takes. */
export function patching(patch: unknown): ToolUse {
  const diff = textOf(patch);
  const paths = [...diff.matchAll(PATCH_PATH)].map(([, path = '']) => path.trim());
  return { kind: 'edit', paths, diff };
}

/** Undefined for a tool that Watchdeck does not follow. Relative paths start at `cwd`. */
export function useOf(
  readers: ToolReaders,
  call: { tool: string; input: unknown; cwd: string },
): ToolUse | undefined {
  if (!Object.hasOwn(readers, call.tool)) return undefined;
  const use = readers[call.tool]?.(asInput(call.input));
  if (use === undefined || use.kind === 'fetch' || call.cwd === '') return use;
  const isAnchored = (path: string): boolean => isAbsolute(path) || /^(~(\/|$)|$)/.test(path);
  return {
    ...use,
    paths: use.paths.map((path) => (isAnchored(path) ? path : call.cwd + sep + path)),
  };
}

/** All four clients describe their questions in this one form. */
export function questionsIn(input: ToolInput): AgentQuestion[] {
  return (questionsSchema.safeParse(input.questions).data ?? []).map((given) => ({
    text: given.question,
    options: given.options ?? [],
    multiple: given.multiSelect ?? given.multiple,
  }));
}

export function questionsText(questions: AgentQuestion[]): string {
  return questions.map(({ text }) => text).join('\n') || 'It has a question.';
}
