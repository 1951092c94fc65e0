import { formatCount, MINUTE_MS } from '../display/quantities';
import type { Execution } from '../execution';
import { type Mark, marksOf } from './marks';
import type { Entry, EventRow, GroupRow, Row } from './rows';
import { statusOf } from './status';

/** The newest entries are never folded, but for the client's reads, searches and fetches. */
export const RECENT_ENTRIES = 15;
const MIN_GROUP_ENTRIES = 3;
/** A pause this long starts a new group. */
const PAUSE_MS = 5 * MINUTE_MS;

const CLIENT_TOOL_PHRASES = [
  { use: 'read', verb: 'read', noun: 'file' },
  { use: 'search', verb: 'searched', noun: 'time' },
  { use: 'fetch', verb: 'fetched', noun: 'page' },
  { use: 'edit', verb: 'made', noun: 'edit' },
];

export interface Folding {
  /** Only entries from before this event are folded. */
  before: number;
  isOpen(key: string): boolean;
  /** A row that stays in sight although it is closed, as the one that was just closed must. */
  keep?: string | undefined;
}

export function foldBoundary(entries: readonly Entry[]): number {
  return entries.at(-RECENT_ENTRIES)?.[0].eventId ?? 0;
}

function isLookup(row: EventRow): boolean {
  return row.kind === 'turn' && row.detail.kind === 'lookup' && row.detail.error === undefined;
}

/** Such as `read 6 files` and `made 2 edits`. */
function summarizeClientTools(rows: readonly EventRow[]): string[] {
  const uses = rows
    .filter((row) => row.kind === 'turn')
    .map(({ detail }) => (detail.kind === 'lookup' ? detail.action : detail.kind));
  return CLIENT_TOOL_PHRASES.flatMap(({ use, verb, noun }) => {
    const count = uses.filter((each) => each === use).length;
    return count > 0 ? `${verb} ${formatCount(count, noun)}` : [];
  });
}

/** Live work, bypasses, deleted work, cut output, failed controls, mail and the conversation are never folded away. */
function isRoutine(row: EventRow): boolean {
  switch (row.kind) {
    case 'execution': {
      const { state, ending, sandbox, checkpoint } = row.execution;
      if (checkpoint?.not_in_git) return false;
      return state === 'finished' && ending !== 'output_limit' && !sandbox.bypass;
    }
    case 'control':
    case 'call':
      return row.error === undefined;
    case 'notice':
      return false;
    case 'turn':
      return isLookup(row) || (row.detail.kind === 'edit' && row.detail.error === undefined);
    case 'batch':
    case 'breadcrumb':
      return true;
  }
}

function executionsOf(rows: readonly EventRow[]): Execution[] {
  return rows.filter((row) => 'execution' in row).map((row) => row.execution);
}

/** Such as `ran 2 commands, 1 finished in the background, 1 failed`. */
export function summarize(rows: readonly EventRow[]): string {
  const count = (matches: (row: EventRow) => boolean): number => rows.filter(matches).length;
  const tones = executionsOf(rows).map((execution) => statusOf(execution).tone);
  const ran = count((row) => row.kind === 'execution' && row.execution.started_at !== undefined);
  const finished = count((row) => 'breadcrumb' in row && row.breadcrumb !== undefined);
  const failed = tones.filter((tone) => tone === 'failure').length;
  const denied = tones.filter((tone) => tone === 'denied').length;
  const lost = tones.filter((tone) => tone === 'unknown').length;
  const cancelled = count((row) => 'execution' in row && row.execution.ending === 'cancelled');
  const calls = count((row) => row.kind === 'call' || row.kind === 'control');
  return [
    ...summarizeClientTools(rows),
    ran > 0 && `ran ${formatCount(ran, 'command')}`,
    finished > 0 && `${finished} finished in the background`,
    failed > 0 && `${failed} failed`,
    denied > 0 && `${denied} denied`,
    cancelled > 0 && `${cancelled} cancelled`,
    lost > 0 && `${lost} lost`,
    calls > 0 && formatCount(calls, 'other call'),
  ]
    .filter(Boolean)
    .join(', ');
}

/** Each kind of mark that the group's rows carry, so that folding hides no warning. */
function gatherMarks(rows: readonly EventRow[]): Mark[] {
  const kinds = new Map<string, { mark: Mark; count: number }>();
  for (const mark of executionsOf(rows).flatMap(marksOf)) {
    kinds.set(mark.label, { mark, count: (kinds.get(mark.label)?.count ?? 0) + 1 });
  }
  return [...kinds.values()].map(({ mark, count }) => ({
    ...mark,
    detail: `${formatCount(count, 'command')} in this group`,
  }));
}

function groupRows(run: readonly Entry[], folding: Folding): Row[] {
  const members = run.flat();
  const [first] = members;
  if (first === undefined || run.length < MIN_GROUP_ENTRIES) return members;
  const openKeys = run.map(([row]) => `group:${row.eventId}`);
  const group: GroupRow = {
    kind: 'group',
    key: `group:${first.eventId}`,
    eventId: first.eventId,
    owner: first.owner,
    at: first.at,
    depth: 0,
    summary: summarize(members),
    marks: gatherMarks(members),
    open: openKeys.some(folding.isOpen),
    openKeys,
  };
  // A section that the operator opened stays in sight under its closed group.
  const visible = group.open
    ? members
    : members.filter(({ key }) => key === folding.keep || folding.isOpen(key));
  return [group, ...visible.map((row) => ({ ...row, depth: row.depth + 1 }))];
}

/** Folds runs of routine entries into activity groups, and gives the rows to draw. */
export function foldEntries(entries: readonly Entry[], folding: Folding): Row[] {
  const rows: Row[] = [];
  let run: Entry[] = [];
  function endRun(): void {
    if (run.length === 0) return;
    for (const row of groupRows(run, folding)) rows.push(row);
    run = [];
  }
  for (const entry of entries) {
    const [{ eventId, at }] = entry;
    const folds = entry.every(eventId < folding.before ? isRoutine : isLookup);
    if (!folds || at - (run.at(-1)?.[0].at ?? at) > PAUSE_MS) endRun();
    if (folds) run.push(entry);
    else rows.push(...entry);
  }
  endRun();
  return rows;
}
