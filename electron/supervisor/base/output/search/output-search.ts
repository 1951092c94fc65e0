import { setImmediate as nextTurn } from 'node:timers/promises';
import type { HistoryFilter } from '@shared/api/history';
import type { Finding, SearchStep } from '@shared/api/output';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { KIB, MIB } from '@shared/limits';
import type { Database } from '../../history/database';
import { scanHistory } from '../../history/execution-queries';
import type { OutputStore } from '../output-store';
import { clipText } from '../text-boundaries';
import { type Query, type Searched, searchBatch } from './batch-search';
import { markMatches, readHit } from './snippets';

const BATCH_EXECUTIONS = 400;
const BATCH_BYTES = 32 * MIB;
/** Enough to keep the cores busy while one large spool holds up those behind it. */
const BATCHES_AT_ONCE = 4;
const STEP_HITS = 200;
const SHOWN_COMMAND_BYTES = KIB;

export interface SearchParts {
  database: Database;
  output: OutputStore;
  /** The record of an execution that has not finished, which is newer than the stored one. */
  liveRecord(executionId: string): Execution | undefined;
}

/** The executions with output that pass a filter, newest first, a page at a time. */
export async function* executionsWithOutput(
  { database, liveRecord }: SearchParts,
  filter: HistoryFilter,
): AsyncGenerator<Execution[]> {
  for (const rows of scanHistory(database, filter, BATCH_EXECUTIONS, 'with_output')) {
    const current = rows.map(({ execution }) => liveRecord(execution.execution_id) ?? execution);
    yield current.filter((execution) => execution.output_bytes > 0);
    await nextTurn();
  }
}

/** Splits a list where the weights reach `limit`. An empty list is one empty group. */
function groupsOf<Item>(items: Item[], limit: number, weightOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [[]];
  let weight = 0;
  for (const item of items) {
    if (weight >= limit) {
      groups.push([]);
      weight = 0;
    }
    groups.at(-1)?.push(item);
    weight += weightOf(item);
  }
  return groups;
}

/** In order, with a few batches under way ahead of the one that is awaited. */
async function* searchAhead(
  pages: AsyncIterable<Execution[]> | Iterable<Execution[]>,
  output: OutputStore,
  query: Query,
): AsyncGenerator<Searched[]> {
  const underWay: Promise<Searched[]>[] = [];
  for await (const page of pages) {
    for (const batch of groupsOf(page, BATCH_BYTES, (execution) => execution.output_bytes)) {
      const search = searchBatch(batch, output, query);
      // A failure is raised in its turn, or never where the search is given up first.
      search.catch(() => {});
      underWay.push(search);
      if (underWay.length >= BATCHES_AT_ONCE) yield* underWay.splice(0, 1);
    }
  }
  yield* underWay;
}

async function readFinding(
  { execution, places }: Searched,
  output: OutputStore,
  { maxHits, masker }: Query,
): Promise<Finding> {
  const hits = await output.withReader(execution, (reader) =>
    Promise.all(
      places.slice(0, maxHits).map((place) => readHit(masker?.maskReader(reader) ?? reader, place)),
    ),
  );
  const command = clipText(execution.command, SHOWN_COMMAND_BYTES);
  return { execution: { ...execution, command }, hits, more: places.length > maxHits };
}

async function describe(group: Searched[], output: OutputStore, query: Query): Promise<SearchStep> {
  const findings: Finding[] = [];
  for (const searched of group.filter(({ places }) => places.length > 0)) {
    try {
      findings.push(await readFinding(searched, output, query));
    } catch (error) {
      if (!(error instanceof WatchdeckError)) throw error;
      searched.isUnreadable = true;
    }
  }
  const hits = findings.flatMap((finding) => finding.hits);
  await markMatches(hits, query);
  const unreadable = group.filter((searched) => searched.isUnreadable);
  return {
    findings,
    searched_executions: group.length,
    searched_bytes: group.reduce((sum, { execution }) => sum + execution.output_bytes, 0),
    unreadable: unreadable.map(({ execution }) => execution.execution_id),
  };
}

/** Searches only as far as it is pulled. Abort the query's signal to end what is under way. */
export async function* searchOutput(
  pages: AsyncIterable<Execution[]> | Iterable<Execution[]>,
  output: OutputStore,
  query: Query,
): AsyncGenerator<SearchStep> {
  for await (const batch of searchAhead(pages, output, query)) {
    for (const group of groupsOf(batch, STEP_HITS, (searched) => searched.places.length)) {
      query.signal.throwIfAborted();
      yield describe(group, output, query);
    }
  }
}
