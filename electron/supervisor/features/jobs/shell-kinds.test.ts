import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { chooseShell, shellProgram } from './shell-kinds';

test('Windows discovers PowerShell where it is installed, and else cmd', () => {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  const machine = { platform: 'win32', env: { Path: scratch.home } } as const;
  expect(chooseShell(undefined, machine)).toEqual({ kind: 'cmd', source: 'discovery' });
  writeFileSync(join(scratch.home, 'powershell.exe'), '', { mode: 0o755 });
  expect(chooseShell(undefined, machine).kind).toBe('powershell');
  expect(chooseShell('wsl', machine)).toEqual({ kind: 'wsl', source: 'config.yml' });
});

test.each([
  ['posix', 'posix', /bash$/],
  ['gitbash', 'posix', /Git\\bin\\bash\.exe$/],
  ['wsl', 'posix', /^wsl\.exe$/],
  ['cmd', 'opaque', /^cmd\.exe$/],
  ['powershell', 'opaque', /^pwsh$/],
] as const)('%s is judged as %s text', (kind, dialect, program) => {
  const built = shellProgram(kind, 'echo hi', { platform: 'win32', env: {} });
  expect(built.dialect).toBe(dialect);
  expect(built.argv[0]).toMatch(program);
});
