import { describe, expect, it } from 'vitest';
import { quitQuestion } from './quit-question';

const job = { durable: true, state: 'running' } as const;

describe('quitQuestion', () => {
  it('asks nothing where only durable jobs run', () => {
    expect(quitQuestion([job])).toBeUndefined();
  });

  it('counts what would end, with a durable job that has not started', () => {
    const question = quitQuestion([job, { ...job, state: 'queued' }, { ...job, durable: false }]);
    expect(question?.message).toBe('Quit and stop 2 commands?');
    expect(question?.detail).toContain('1 durable job will go on.');
  });
});
