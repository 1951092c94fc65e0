import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Execution } from '../execution';
import { anEvent, anExecution, CONFINED } from '../testing/records';
import { type Folding, foldBoundary, foldEntries, RECENT_ENTRIES, summarize } from './groups';
import { projectEntries } from './project';

const failure = { exit_code: 1, outcome: 'failure' } as const;

/** One command for each set of fields, with the ids x1, x2 and so on. */
function entriesOf(commands: Partial<Execution>[]) {
  const executions = commands.map((fields, index) =>
    anExecution({ execution_id: `x${index + 1}`, ...fields }),
  );
  const events = executions.map(({ execution_id, created_at }, index) =>
    anEvent(index + 1, { kind: 'execution', execution_id }, { at: created_at }),
  );
  return projectEntries(events, new Map(executions.map((one) => [one.execution_id, one])));
}

function fold(commands: Partial<Execution>[], open: string[] = [], more: Partial<Folding> = {}) {
  const isOpen = (key: string) => open.includes(key);
  return foldEntries(entriesOf(commands), { before: Infinity, isOpen, ...more });
}

const keys = (rows: { key: string }[]) => rows.map((row) => row.key);

describe('a summary', () => {
  it('counts the breadcrumbs that fold into it', () => {
    expect(summarize(entriesOf([{}, { yielded: true, ...failure }]).flat())).toBe(
      'ran 2 commands, 1 finished in the background, 1 failed',
    );
  });

  it('counts neither a stop nor a no-match as a failure', () => {
    const commands = [
      { ending: 'stopped', outcome: 'failure' },
      { exit_code: 1, outcome: 'no_match' },
    ] as const;
    expect(summarize(entriesOf([...commands]).flat())).toBe('ran 2 commands');
  });

  it('does not say that a denied command ran', () => {
    const denied = { ending: 'denied', started_at: undefined } as const;
    expect(summarize(entriesOf([{}, denied]).flat())).toBe('ran 1 command, 1 denied');
  });
});

describe('folding', () => {
  it('collapses a group by default, with its breadcrumbs', () => {
    expect(fold([{}, {}, { yielded: true }])).toMatchObject([{ kind: 'group', open: false }]);
  });

  it('leaves the newest entries, and runs too short to be worth it', () => {
    const entries = entriesOf(Array(RECENT_ENTRIES + 5).fill({}));
    const rows = foldEntries(entries, { before: foldBoundary(entries), isOpen: () => false });
    expect(rows).toHaveLength(RECENT_ENTRIES + 1);
    expect(keys(fold([{}, {}]))).toEqual(['execution:x1', 'execution:x2']);
  });

  it.each<Partial<Execution>>([
    { state: 'running' },
    { state: 'awaiting_approval' },
    { ending: 'output_limit' },
    { sandbox: { ...CONFINED, enforcement: 'none', bypass: true } },
  ])('never folds %o', (fields) => {
    expect(keys(fold([{}, {}, {}, fields, {}, {}, {}]))).toEqual([
      'group:1',
      'execution:x4',
      'group:5',
    ]);
  });

  it('carries the warnings of its rows', () => {
    const direct = { sandbox: { ...CONFINED, enforcement: 'none' } } as const;
    expect(fold([direct, direct, { output_bytes: 1e6 }])).toMatchObject([
      { marks: [{ label: 'ran unconfined' }, { label: 'preview truncated' }] },
    ]);
  });

  it('starts a new group after a pause', () => {
    const later = { created_at: 3_600_000 };
    expect(keys(fold([{}, {}, {}, later, later, later]))).toEqual(['group:1', 'group:4']);
  });

  it('keeps an opened row in sight when its neighbours fold', () => {
    expect(keys(fold([{}, {}, {}], ['execution:x2']))).toEqual(['group:1', 'execution:x2']);
    expect(keys(fold([{}, {}, {}], [], { keep: 'execution:x3' }))).toContain('execution:x3');
  });

  it('keeps a group open when older rows join it', () => {
    expect(fold([{}, {}, {}, {}], ['group:2'])).toHaveLength(5);
  });

  it('loses, repeats and reorders no row', () => {
    const command = fc.constantFrom<Partial<Execution>>({}, failure, { state: 'running' });
    fc.assert(
      fc.property(fc.array(command, { maxLength: 40 }), fc.nat(40), (commands, before) => {
        const rows = fold(commands, [], { before, isOpen: () => true });
        expect(keys(rows.filter((row) => row.kind !== 'group'))).toEqual(
          keys(entriesOf(commands).flat()),
        );
      }),
      { seed: 5 },
    );
  });
});
