import { ACTIVITY_PERIOD_MS, type HistoryFilter } from '@shared/api/history';
import type { Execution } from '@shared/execution';
import { MAX_FRAME_BYTES, MIB } from '@shared/limits';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ArchiveStore } from './archive-store';
import { Database } from './database';
import { HISTORY_SQL, historyRow, listExecutions, scanHistory } from './execution-queries';
import { ExecutionStore } from './execution-store';
import { matchesFilter } from './search-terms';
import { SessionStore } from './session-store';
import { executionRecord, sessionRecord } from './testing/records';

const WORKSPACES = { a: '/code/shop', b: '/code/shop', c: '/code/api' };

type Draft = Partial<Execution> & { isRecent?: boolean };

function historyOf(drafts: Draft[]) {
  const database = Database.open(':memory:');
  onTestFinished(() => database.close());
  for (const [id, workspace] of Object.entries(WORKSPACES)) {
    new SessionStore(database).insert(sessionRecord(id, { workspace }));
  }
  const store = new ExecutionStore(database);
  const executions = drafts.map(({ isRecent: _isRecent, ...facts }, index) => {
    const execution = executionRecord(`e${index}`, facts.session_id ?? 'a', facts);
    store.insert(execution, 0);
    store.update(execution);
    return execution;
  });
  const archived = drafts.flatMap((draft, index) =>
    draft.isRecent
      ? []
      : { ...historyRow(database, index + 1), storedBytes: draft.output_bytes ?? 0 },
  );
  const archive = new ArchiveStore(database);
  archive.add(archived);
  const find = (filter: HistoryFilter, limit = 50, scope: 'all' | 'with_output' = 'all') =>
    [...scanHistory(database, filter, limit, scope)].flat().map((row) => row.execution);
  return { database, archive, executions, find };
}

test('the indexes give exactly what a scan of every row gives, whatever the clock did', () => {
  const piece = fc.constantFrom(
    'npm',
    'np',
    'Test',
    'a.b',
    '-x',
    '|',
    '"',
    '*',
    'AND',
    'naïve',
    '日本語',
    '𝒜b',
    'İ',
    'x'.repeat(20),
    `${'x'.repeat(19)}y`,
    '_long',
  );
  const words = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(' '));
  const time = fc.integer({ min: 0, max: 5 * ACTIVITY_PERIOD_MS });
  const session_id = fc.constantFrom('a', 'b', 'c');
  const outcome = fc.constantFrom('success', 'failure');
  const draft = fc.record({
    session_id,
    outcome,
    command: words,
    created_at: time,
    output_bytes: fc.nat(1),
    isRecent: fc.boolean(),
  });
  const workspace = fc.constantFrom('/code/shop', '/code/api');
  const filter = fc.record(
    { session_id, outcome, workspace, since: time, until: time, search: piece },
    { requiredKeys: [] },
  );
  const filters = fc.array(filter, { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(fc.array(draft, { minLength: 40, maxLength: 60 }), filters, (drafts, asked) => {
      const { executions, find, archive } = historyOf(drafts);
      for (const each of asked) {
        const expected = executions
          .filter((execution) => matchesFilter(execution, WORKSPACES[execution.session_id], each))
          .reverse();
        expect(find(each, 3)).toEqual(expected);
        expect(find(each, 3, 'with_output')).toEqual(expected.filter((one) => one.output_bytes));
      }
      const periods = archive.periods(0, Number.MAX_SAFE_INTEGER);
      expect(periods.reduce((sum, period) => sum + period.failures, 0)).toBe(
        drafts.filter((one) => one.outcome === 'failure').length,
      );
    }),
    { seed: 7, numRuns: 25 },
  );
});

test.each([
  ['npm te', true],
  ['TEST npm', true],
  ['cart.spec', true],
  ['--watch', true],
  ['refunds', true],
  ['| tail', true],
  ['pm', false],
  ['spec.cart', false],
  ['npm OR nothing', false],
  ['npm" *', false],
])('a search for %s finds the command: %s', (search, isFound) => {
  const command = 'npm test -- --watch src/cart.spec.ts | tail';
  const long = `${'padding '.repeat(5000)}${command}`;
  const description = 'Check refunds';
  const { find } = historyOf([
    { command, description },
    { command: long, description },
    { command, description, isRecent: true },
  ]);
  expect(find({ search })).toHaveLength(isFound ? 3 : 0);
});

test('a page of the largest commands fits a frame', () => {
  const { database, find } = historyOf(
    Array.from({ length: 4 }, () => ({ command: '\u0001'.repeat(MIB - 1) })),
  );
  const { rows } = listExecutions(database, {}, { limit: 50 });
  expect(JSON.stringify(rows).length).toBeLessThan(MAX_FRAME_BYTES);
  expect(find({})).toHaveLength(4);
});

test('a rare match is reached without reading the rows between', () => {
  const later = Array.from({ length: 500 }, () => ({ created_at: 9 * ACTIVITY_PERIOD_MS }));
  const oldest = { command: 'git bisect', session_id: 'c', outcome: 'failure' } as const;
  const { database } = historyOf([oldest, ...later]);
  const get = vi.spyOn(database, 'get');
  for (const filter of [
    { search: 'bis' },
    { session_id: 'c' },
    { workspace: '/code/api' },
    { outcome: 'failure', enforcement: 'full' },
    { until: 1 },
    { until: 1, session_id: 'c' },
  ] as const) {
    get.mockClear();
    expect(listExecutions(database, filter, { limit: 50 }).rows).toHaveLength(1);
    expect(get.mock.calls.filter(([sql]) => sql === HISTORY_SQL.row)).toHaveLength(1);
  }
});

test('no query of history or of the archivist scans or sorts the executions', () => {
  const { database, archive } = historyOf([{ output_bytes: 1 }, { isRecent: true }]);
  const spies = (['get', 'all', 'run'] as const).map((method) => vi.spyOn(database, method));
  for (const scope of ['all', 'with_output'] as const) {
    listExecutions(database, { since: 0 }, { limit: 5 }, scope);
    listExecutions(database, { search: 'true' }, { limit: 5 }, scope);
  }
  archive.add(archive.due(1, 5).map((row) => ({ ...row, storedBytes: 0 })));
  archive.earliestRecentFinish();
  archive.recentSizes();
  archive.markRemoved(['e0']);
  archive.periods(0, 1);
  new ExecutionStore(database).unfinished();
  // A foreign key with no index would make this read a whole table.
  new SessionStore(database).remove('c');
  const calls = spies.flatMap((spy) => [...spy.mock.calls]);
  const steps = calls.flatMap(([sql, ...parameters]) =>
    database
      .all<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`, ...parameters)
      .map((row) => row.detail),
  );
  // The partial indexes hold the last minute's work, the archive's total is one row, and reminders go once they fire.
  const bounded =
    /USING (COVERING )?INDEX executions_(recent|unfinished)|archived_output|all_periods|reminders|VIRTUAL TABLE INDEX \d+:M/;
  expect(steps.filter((step) => step.startsWith('SCAN') && !bounded.test(step))).toEqual([]);
  expect(steps.filter((step) => step.includes('FOR ORDER BY'))).toEqual([]);
  expect(steps.join()).toMatch(/SEARCH periods USING INTEGER PRIMARY KEY/);
});

test('a command pays for no trigger', () => {
  const { database } = historyOf([]);
  expect(database.all(`SELECT name FROM sqlite_schema WHERE type = 'trigger'`)).toEqual([]);
});
