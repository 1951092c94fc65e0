import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Execution } from '../execution';
import { anEvent, anExecution } from '../testing/records';
import type { TranscriptDetail } from '../transcript-event';
import { breadcrumbOf } from './breadcrumb';
import { projectEntries } from './project';
import { statusOf } from './status';

const requested = { kind: 'execution', execution_id: 'x1' } as const;
const completed = { kind: 'completion', execution_id: 'x1' } as const;
const control = { kind: 'control', by: 'agent', execution_id: 'x1' } as const;
const poll = { ...control, action: 'poll' } as const;
const mail = { id: 1, kind: 'completion', execution_id: 'x1', text: 'x1 finished' } as const;
const unknownId = { code: 'unknown_execution', message: 'No execution x1.' };
const yielded = anExecution({ yielded: true, description: 'Run tests' });

function rowsOf(details: TranscriptDetail[], execution: Execution = anExecution()) {
  const events = details.map((detail, index) => anEvent(index + 1, detail));
  return projectEntries(events, new Map([['x1', execution]])).flat();
}

function inBatch(details: TranscriptDetail[], execution: Execution = anExecution()) {
  const children = details.map((detail, index) => anEvent(index + 2, detail, { parent_id: 1 }));
  const events = [anEvent(1, { kind: 'batch', count: details.length }), ...children];
  return projectEntries(events, new Map([['x1', execution]])).flat();
}

const breadcrumbs = (rows: object[]) => rows.flatMap((row: any) => row.breadcrumb ?? []);

describe('the initiating row', () => {
  it('owns the command, its current state and its output, under one key', () => {
    const running = anExecution({ state: 'running', output_bytes: 3 });
    const [before] = rowsOf([requested], running);
    const after = rowsOf([requested, poll, completed], yielded);
    expect(before).toMatchObject({ kind: 'execution', execution: running });
    expect(after).toMatchObject([{ key: before.key, execution: yielded }]);
  });

  it('is one row even where a retry joins the same execution', () => {
    expect(rowsOf([requested, requested])).toHaveLength(1);
  });
});

describe('controls', () => {
  it('makes no row for an empty poll, even one that collects the ending', () => {
    const emptyInput = { ...control, action: 'input', chars: '' } as const;
    expect(rowsOf([requested, poll, emptyInput, poll]).map((row) => row.kind)).toEqual([
      'execution',
    ]);
  });

  it('makes no row for a Wait, unless it was refused', () => {
    const wait = { kind: 'call', tool: 'Wait' } as const;
    expect(rowsOf([wait, { ...wait, error: unknownId }])).toMatchObject([{ error: unknownId }]);
  });

  it('keeps input as a linked row, with the input out of its label', () => {
    const [, row] = rowsOf([requested, { ...control, action: 'input', chars: 'yes\n' }]);
    expect(row).toMatchObject({
      kind: 'control',
      label: 'The agent sent input to "npm test"',
      executionId: 'x1',
      input: 'yes\n',
    });
  });

  it('keeps a stop and an interrupt as linked rows that say who asked', () => {
    const rows = rowsOf([
      { ...control, action: 'interrupt' },
      { ...control, action: 'stop', by: 'operator' },
    ]);
    expect(rows).toMatchObject([
      { label: 'The agent sent an interrupt to "npm test"', executionId: 'x1' },
      { label: 'You stopped "npm test"', executionId: 'x1' },
    ]);
  });

  it('keeps a failed control in sight, a failed poll included', () => {
    expect(rowsOf([{ ...poll, execution_id: 'x9', error: unknownId }])).toMatchObject([
      { label: 'The agent could not poll x9', error: unknownId },
    ]);
  });

  it("puts a command's nonzero exit on the command, not on the input that saw it", () => {
    const failed = anExecution({ exit_code: 3, outcome: 'failure' });
    const [command, input] = rowsOf(
      [requested, { ...control, action: 'input', chars: 'q' }],
      failed,
    );
    expect(statusOf((command as any).execution)).toEqual({ tone: 'failure', label: 'exit 3' });
    expect(input).toMatchObject({ error: undefined, label: 'The agent sent input to "npm test"' });
  });

  it('shows a call that was refused before it could start anything', () => {
    expect(rowsOf([{ kind: 'call', tool: 'Bash', error: unknownId }])).toMatchObject([
      { kind: 'call', tool: 'Bash', error: unknownId },
    ]);
  });
});

describe('within a ToolCall', () => {
  it('applies the same rules to its children', () => {
    const stop = { ...control, action: 'stop' } as const;
    const rows = inBatch([requested, poll, stop, { ...poll, error: unknownId }], yielded);
    expect(rows.map(({ kind, depth }) => `${kind} ${depth}`)).toEqual([
      'batch 0',
      'execution 1',
      'control 1',
      'control 1',
    ]);
    expect(breadcrumbs(rows)).toHaveLength(1);
  });

  it('gives a child the key by which Show result finds any original row', () => {
    expect(inBatch([requested])[1].key).toBe(rowsOf([requested])[0].key);
  });

  it('makes no row where every child is an empty poll', () => {
    expect(inBatch([poll, poll])).toEqual([]);
  });

  it('shows a child whose ToolCall is on an older page', () => {
    const events = [anEvent(9, requested, { parent_id: 1 })];
    expect(projectEntries(events, new Map([['x1', yielded]]))).toMatchObject([[{ depth: 0 }]]);
  });
});

describe('breadcrumbs', () => {
  it('gives none to a foreground command, or to one that still runs', () => {
    expect(breadcrumbs(rowsOf([requested]))).toEqual([]);
    expect(breadcrumbOf(anExecution({ yielded: true, state: 'running' }))).toBeUndefined();
  });

  it('puts the line on the original row, whether the ending was polled or delivered', () => {
    const line = 'Background command "Run tests" completed (exit code 0)';
    const delivered = rowsOf([requested, completed, { kind: 'notice', notice: mail }], yielded);
    expect(rowsOf([requested, poll], yielded)).toMatchObject([{ breadcrumb: line }]);
    expect(delivered).toMatchObject([{ kind: 'execution', breadcrumb: line }]);
  });

  it('stands alone, with its link, while the original row is on an older page', () => {
    expect(rowsOf([completed], yielded)).toMatchObject([
      { kind: 'breadcrumb', execution: yielded },
    ]);
  });

  it('shows exactly one line, however the events fall and wherever the page starts', () => {
    const noise = fc.array(
      fc.constantFrom<TranscriptDetail>(poll, { kind: 'notice', notice: mail }),
    );
    fc.assert(
      fc.property(fc.boolean(), noise, noise, (loaded, before, after) => {
        const details = [...(loaded ? [requested] : []), ...before, completed, ...after];
        expect(breadcrumbs(rowsOf(details, yielded))).toHaveLength(1);
      }),
      { seed: 5 },
    );
  });

  it.each<[Partial<Execution>, string]>([
    [{ exit_code: 1, outcome: 'failure' }, 'failed (exit code 1)'],
    [{ exit_code: 1, outcome: 'no_match' }, 'completed (exit code 1)'],
    [{ ending: 'stopped', outcome: 'failure' }, 'stopped'],
    [{ ending: 'signaled', signal: 'SIGKILL' }, 'signaled SIGKILL'],
    [{ ending: 'lost' }, 'was lost'],
  ])('words the ending %o as "%s", with no output or metadata', (fields, words) => {
    const execution = anExecution({ yielded: true, output_bytes: 900, wall_ms: 50, ...fields });
    expect(breadcrumbOf(execution)).toBe(`Background command "npm test" ${words}`);
  });

  it("counts a monitor's events", () => {
    const fields = { kind: 'monitor', description: 'ticker', ending: 'timed_out' } as const;
    expect(breadcrumbOf(anExecution({ ...fields, yielded: true, event_count: 3 }))).toBe(
      'Monitor "ticker" timed out · 3 events',
    );
  });

  it('keeps to one short line for a long command', () => {
    const line = breadcrumbOf(anExecution({ yielded: true, command: 'echo 🐢\n'.repeat(500) }))!;
    expect(line).not.toContain('\n');
    expect(line.length).toBeLessThan(130);
    expect(line.isWellFormed()).toBe(true);
  });
});

describe('mail', () => {
  it.each(['completion', 'stopped', 'expired', 'events'] as const)(
    "adds no line for the owner's own %s notice",
    (kind) => expect(rowsOf([{ kind: 'notice', notice: { ...mail, kind } }])).toEqual([]),
  );

  it("shows a child's forwarded completion as a notice, with its omitted bytes", () => {
    const notice = { ...mail, forwarded_from: '/root/tests', omitted_bytes: 4096 };
    const label =
      'Forwarded from /root/tests: Background command "Run tests" completed (exit code 0)';
    expect(rowsOf([{ kind: 'notice', notice }], yielded)).toMatchObject([
      { kind: 'notice', label, notice },
    ]);
  });

  it('keeps a message apart from a completion', () => {
    const message = { kind: 'notice', notice: { id: 2, kind: 'message', text: 'Done?' } } as const;
    const rows = rowsOf([requested, message, completed], yielded);
    expect(rows.map((row) => row.kind)).toEqual(['execution', 'notice']);
  });

  it('shows a flood stop', () => {
    expect(rowsOf([{ kind: 'notice', notice: { ...mail, kind: 'flood' } }])).toMatchObject([
      { label: 'Monitor stopped for flooding' },
    ]);
  });
});

it('hides rows without changing the events or the executions', () => {
  const events = [requested, poll, completed].map((detail, id) => anEvent(id, detail));
  const executions = new Map([['x1', yielded]]);
  const before = structuredClone({ events, executions });
  projectEntries(events, executions);
  expect({ events, executions }).toEqual(before);
});
