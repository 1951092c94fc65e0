import { expect, test } from 'vitest';
import { WindowsProcess } from '../../base/process/portable/windows-process';
import { createScratch } from '../../testing/scratch';
import { NoSandbox } from './direct';
import { authorityOf, createWorld } from './testing/world';

const windowsWorld = () =>
  createWorld({}, createScratch(), {
    createSandbox: async ({ places }) => new NoSandbox(places),
    launch: (spec, listener) => new WindowsProcess(spec, listener),
  });

test('with no sandbox, health says so and a confined command is refused', async () => {
  const { sandbox, run } = await windowsWorld();
  expect(await sandbox.probe()).toMatchObject({ available: false, backend: 'none' });
  await expect(run('true')).rejects.toThrow('cannot confine');
});

test('with no sandbox, a direct command runs and no report claims full enforcement', async () => {
  const { sandbox, run } = await windowsWorld();
  expect(await run('echo ran', { direct: true })).toMatchObject({ code: 0, output: 'ran\n' });
  const direct = authorityOf({ direct: true });
  expect(sandbox.report(direct).enforcement).toBe('none');
  expect(sandbox.report({ ...direct, confinement: 'scan' }).enforcement).toBe('partial');
});
