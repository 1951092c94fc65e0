import { expect, test } from 'vitest';
import { Launch } from './launch';

const SPEC = { argv: ['true'], cwd: '/', env: {}, stdio: 'merged' as const };

function steps() {
  const finished: string[] = [];
  const step = (name: string, ready?: Promise<void>) => async (spec) => {
    await ready;
    const finish = async () => {
      finished.push(name);
      if (name === 'faulty') throw new Error('no room');
      return [{ kind: name, text: '' }];
    };
    return { changes: { argv: [...spec.argv, name] }, finish };
  };
  return { finished, step };
}

test('steps build on each other, and finish in reverse even where one fails', async () => {
  const { step } = steps();
  const launch = new Launch();
  const spec = await launch.prepare([step('first'), step('faulty'), step('last')], SPEC);
  expect(spec?.argv).toEqual(['true', 'first', 'faulty', 'last']);
  const hints = await launch.finish();
  expect(hints.map(({ kind }) => kind)).toEqual(['last', 'check_failed', 'first']);
});

test('a launch that is finished while a step prepares frees that step, and begins no other', async () => {
  const { step, finished } = steps();
  const { promise, resolve } = Promise.withResolvers<void>();
  const launch = new Launch();
  const spec = launch.prepare([step('slow', promise), step('never')], SPEC);
  await launch.finish();
  resolve();
  expect([await spec, finished]).toEqual([undefined, ['slow']]);
});
