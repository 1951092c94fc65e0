import { type ClientGuards, clientGuardsSchema } from '@shared/client-guards';
import { CLIENTS, type ClientName } from '@shared/clients';
import { validate } from '@shared/validation';
import { readClaudeGuards } from './claude-guards';
import { readCodexGuards } from './codex-guards';
import { type ClientStart, Findings } from './findings';
import { readGeminiGuards } from './gemini-guards';
import { readOpencodeGuards } from './opencode-guards';

const MAX_NOT_CARRIED = 100;

const READERS: Record<ClientName, (start: ClientStart, findings: Findings) => void> = {
  claude: readClaudeGuards,
  codex: readCodexGuards,
  opencode: readOpencodeGuards,
  gemini: readGeminiGuards,
};

export interface CarriedGuards {
  guards: ClientGuards;
  notCarried: string[];
}

/** Reads the user's guards from where the client reads them. Throws where they pass the limits. */
export function readGuards(name: ClientName, start: ClientStart): CarriedGuards {
  const findings = new Findings();
  READERS[name](start, findings);
  const { shell, paths, readOnly } = findings;
  const client = CLIENTS[name].title;
  // An exception matters only ahead of a restriction.
  const needed = shell.slice(0, shell.findLastIndex(({ action }) => action !== 'allow') + 1);
  const guards = { client, shell: needed, paths, read_only: readOnly };
  return {
    guards: validate(clientGuardsSchema, guards, `${client}'s own rules`),
    notCarried: [...findings.notCarried].slice(0, MAX_NOT_CARRIED),
  };
}
