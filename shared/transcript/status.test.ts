import { describe, expect, it } from 'vitest';
import { type Execution, endingSchema } from '../execution';
import { anExecution } from '../testing/records';
import { describeEnding, diagnosticHeading, statusOf, titleOf } from './status';

describe('a header', () => {
  it('shows a command by its text and its state', () => {
    const running = anExecution({ state: 'running', description: 'Run tests' });
    expect(titleOf(running)).toBe('npm test');
    expect(statusOf(running)).toEqual({ tone: 'running', label: 'running' });
  });

  it('shows a monitor as Watching, with its count and a fixed expiry once it has one', () => {
    const monitor = { kind: 'monitor', description: 'errors', state: 'running' } as const;
    const expires_at = new Date(2030, 0, 1, 14, 35).getTime();
    expect(titleOf(anExecution(monitor))).toBe('Watching: errors');
    expect(statusOf(anExecution(monitor)).label).toBe('0 events');
    expect(statusOf(anExecution({ ...monitor, event_count: 3, expires_at }))).toEqual({
      tone: 'watching',
      label: '3 events · until 14:35',
    });
  });

  it('never calls an open card a denial', () => {
    expect(statusOf(anExecution({ state: 'awaiting_approval' })).label).toBe(
      'waiting for approval',
    );
  });
});

describe('endings', () => {
  it('keeps every kind apart', () => {
    const labels = endingSchema.options.map((ending) => statusOf(anExecution({ ending })).label);
    expect(new Set(labels).size).toBe(endingSchema.options.length);
  });

  it.each(['no_match', 'different', 'false'] as const)('does not call %s a failure', (outcome) => {
    const execution = anExecution({ exit_code: 1, outcome });
    expect(statusOf(execution).tone).toBe('neutral');
    expect(describeEnding(execution)).toBe('exit code 1');
  });

  it('labels an unsolicited signal as signaled, not as an exit code or an interruption', () => {
    const execution = anExecution({ ending: 'signaled', signal: 'SIGINT' });
    expect(statusOf(execution).label).toBe('signaled SIGINT');
    expect(describeEnding(execution)).not.toMatch(/exit|interrupt/);
  });

  it('gives a requested interruption no exit code', () => {
    const execution = anExecution({ ending: 'interrupted', signal: 'SIGINT' });
    expect(describeEnding(execution)).toBe('interrupted on request (SIGINT)');
  });

  it('shows a stop as neutral, with neither a signal nor an exit code', () => {
    const fields = { ending: 'stopped', outcome: 'failure', exit_code: 143, signal: 'SIGTERM' };
    const execution = anExecution(fields as Partial<Execution>);
    expect(statusOf(execution)).toEqual({ tone: 'stopped', label: 'stopped' });
    expect(describeEnding(execution)).toBe('stopped on request');
  });

  it('keeps the observed ending of a command that ignored an interrupt', () => {
    expect(statusOf(anExecution({ exit_code: 130, outcome: 'failure' })).label).toBe('exit 130');
    expect(statusOf(anExecution({ ending: 'signaled', signal: 'SIGTERM' })).label).toBe(
      'signaled SIGTERM',
    );
  });

  it('leaves an unknown ending unknown', () => {
    expect(statusOf(anExecution({ ending: 'lost' })).tone).toBe('unknown');
  });
});

describe('a diagnostic', () => {
  it('is a failure to start only where the launch failed', () => {
    const failed = anExecution({ ending: 'launch_failed', started_at: undefined });
    expect(diagnosticHeading(failed)).toBe('Failed to start');
    expect(diagnosticHeading(anExecution({ ending: 'output_limit' }))).toBe('After it started');
  });
});

it('does not call a stop requested where it had another cause', () => {
  expect(describeEnding(anExecution({ ending: 'stopped', diagnostic: 'Flood.' }))).toBe('stopped');
});
