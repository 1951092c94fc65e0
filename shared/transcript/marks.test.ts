import { describe, expect, it } from 'vitest';
import type { Execution } from '../execution';
import { PREVIEW_BYTES } from '../limits';
import { anExecution, CONFINED } from '../testing/records';
import { evidenceMarks, marksOf } from './marks';

const bypass = { ...CONFINED, enforcement: 'none', bypass: true } as const;
const labels = (fields: Partial<Execution>) => marksOf(anExecution(fields)).map((m) => m.label);

function evidence(fields: Partial<Execution>, retained_bytes: number | null, omitted_bytes = 100) {
  return evidenceMarks(anExecution(fields), { omitted_bytes, retained_bytes }).map((m) => m.label);
}

describe('a collapsed row', () => {
  it('has no mark for a routine confined command', () => {
    expect(labels({ output_bytes: PREVIEW_BYTES })).toEqual([]);
  });

  it('marks a truncated preview by the whole output, whatever each poll returned', () => {
    expect(labels({ output_bytes: PREVIEW_BYTES + 1 })).toEqual(['preview truncated']);
  });

  it('discloses a missing sandbox while the command runs and after it ends', () => {
    expect(labels({ sandbox: bypass, state: 'running', output_bytes: 9 })).toEqual(['unconfined']);
    expect(labels({ sandbox: bypass })).toEqual(['ran unconfined']);
  });

  it('does not say that a denied bypass ran', () => {
    expect(labels({ sandbox: bypass, ending: 'denied', started_at: undefined })).toEqual([]);
  });

  it('discloses partial enforcement with its caveat', () => {
    const sandbox = { ...CONFINED, enforcement: 'partial', caveat: 'Only scanned.' } as const;
    expect(marksOf(anExecution({ sandbox }))).toMatchObject([{ detail: 'Only scanned.' }]);
  });

  it('discloses the grants that a command ran with, but for the one that git always needs', () => {
    const file = { access: 'write', scope: 'file', path: '/notes', requested: '/notes' } as const;
    const sandbox = { ...CONFINED, network: ['example.test'], grants: [file] };
    expect(labels({ sandbox })).toEqual(['network', 'extra paths']);
    expect(labels({ sandbox, ending: 'denied', started_at: undefined })).toEqual([]);
    expect(labels({ sandbox: { ...CONFINED, grants: [{ ...file, scope: 'git' }] } })).toEqual([]);
  });

  it('names what was likely blocked, and a hint of any other kind', () => {
    const hints = ['network', 'leftover_processes'].map((kind) => ({ kind, text: 'Ask for it.' }));
    expect(labels({ hints })).toEqual(['likely blocked: network', 'leftover processes']);
  });

  it('marks output that the limit cut, and output that was removed', () => {
    expect(labels({ ending: 'output_limit', output_bytes: 10 })).toEqual(['output truncated']);
    expect(labels({ output_removed: true })).toEqual(['output removed']);
  });
});

describe('read-only evidence', () => {
  it('keeps the sandbox disclosure', () => {
    expect(evidence({ sandbox: bypass }, 0, 0)).toEqual(['ran unconfined']);
  });

  it('is not marked where a readable artifact accounts for the reported bytes', () => {
    expect(evidence({ output_bytes: 90_000 }, 90_000)).toEqual([]);
  });

  it('warns that later output may be missing from an older snapshot', () => {
    expect(evidence({ output_bytes: 90_000 }, 50_000)).toEqual(['later output may be missing']);
  });

  it('stays marked as truncated where the retained byte count is unknown', () => {
    expect(evidence({ output_bytes: 90_000 }, null)).toEqual(['preview truncated']);
  });

  it('keeps the warning of an output limit although the spool is readable', () => {
    expect(evidence({ ending: 'output_limit', output_bytes: 64 }, 64)).toEqual([
      'output truncated',
    ]);
  });

  it('has nothing to warn of where there never was output', () => {
    expect(evidence({ ending: 'launch_failed' }, null, 0)).toEqual([]);
  });
});
