import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ClientGuards, PathRule, ShellRule } from '@shared/client-guards';
import { messageOf } from '@shared/errors';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';

const ABSENT = ['ENOENT', 'ENOTDIR'];

/** How a client was started, which decides where it finds its settings. */
export interface ClientStart {
  args: string[];
  env: NodeJS.ProcessEnv;
  workspace: string;
  /** False in a permanent set-up, where the client's arguments are unknown. */
  isLaunched: boolean;
  /** The client keeps its built-in shell tool, so its hooks for that tool still run. */
  isShellRouted?: boolean;
}

/** Settings, and the file or option that they come from. */
export interface Layer<Settings> {
  origin: string;
  settings: Settings;
}

export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value: unknown = parse(text.replace(/^\uFEFF/, ''), errors, options);
  const [first] = errors;
  if (first === undefined) return value ?? {};
  throw new Error(`${printParseErrorCode(first.error)} at character ${first.offset}`);
}

/** The YAML at the head of a Markdown file, in which clients define agents. */
export function parseFrontMatter(text: string): unknown {
  return parseYaml(/^---\r?\n([\s\S]*?)\r?\n---/.exec(text)?.[1] ?? '') ?? {};
}

export function homeOf({ env }: ClientStart): string {
  return env.HOME || homedir();
}

/** A folder and all above it, outermost first. */
export function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder)), folder];
}

/** Collects the user's guards in one client, and those that cannot be carried over. */
export class Findings {
  readonly shell: ShellRule[] = [];
  readonly paths: PathRule[] = [];
  readOnly: ClientGuards['read_only'];
  readonly notCarried = new Set<string>();

  /** The paths in a folder that end in `suffix`, by name. With no suffix, all of them. */
  filesIn(folder: string, suffix = ''): string[] {
    const names = this.attempt(folder, () => readdirSync(folder)) ?? [];
    return names
      .filter((name) => name.endsWith(suffix))
      .sort()
      .map((name) => join(folder, name));
  }

  /** One layer, or none where the file is absent or invalid. */
  file<Schema extends z.ZodType>(
    path: string,
    schema: Schema,
    decode: (text: string) => unknown,
  ): Layer<z.output<Schema>>[] {
    return this.layer(path, schema, () => decode(readFileSync(path, 'utf8')));
  }

  layer<Schema extends z.ZodType>(
    origin: string,
    schema: Schema,
    read: () => unknown,
  ): Layer<z.output<Schema>>[] {
    return this.attempt(origin, () => [{ origin, settings: schema.parse(read()) }]) ?? [];
  }

  private attempt<Value>(origin: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
      const [issue] = error instanceof z.ZodError ? error.issues : [];
      // A parser's further lines quote the file, which may hold secrets.
      const [cause] = (
        issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error)
      ).split('\n');
      this.notCarried.add(`The rules in ${origin}, which could not be read (${cause}).`);
      return undefined;
    }
  }
}
