import { expect, test } from 'vitest';
import { runningCheck } from './sandbox-probe';

test('a supervisor that an upgrade left behind is named, with the way to end it', () => {
  expect(runningCheck({ pid: 4321, version: '0.0.1' })).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('version 0.0.1'),
    fix: expect.stringContaining('"kill 4321"'),
  });
});
