import { expect, onTestFinished, test, vi } from 'vitest';
import { installationRoot } from '../../supervisor/base/runtime/installation';
import { NO_FEATURES } from '../../supervisor/engine/sandbox/direct';
import { createScratch } from '../../supervisor/testing/scratch';
import { tryWindow } from '../window-trial';
import { describeChecks } from './check';
import { confinementChecks } from './confinement';
import { bashCheck } from './platform';

test("a Mac's made-up health is shown with its notice, its probes and no advice for Linux", () => {
  const probes = [
    { claim: 'the workspace is writable', held: true },
    { claim: 'credentials are unreadable', held: false },
  ];
  const health = { available: true, backend: 'seatbelt', features: NO_FEATURES, probes };
  const text = describeChecks(confinementChecks({ ...health, notice: 'It never ran on a Mac.' }));
  expect(text).toContain('warn  untried: It never ran on a Mac.');
  expect(text).toContain('ok    probe: the workspace is writable');
  expect(text).toContain('FAIL  probe: not shown: credentials are unreadable');
  expect(text).not.toMatch(/Linux|Landlock|namespaces/);
});

test('bash 3.2 gets a warning', () => {
  expect(bashCheck('/bin/bash', '3.2.57(1)-release').status).toBe('warning');
  expect(bashCheck('/opt/homebrew/bin/bash', '5.2.37(1)-release').status).toBe('ok');
});

test('the real Electron passes its trial, and fails it where it gets no user namespace', async () => {
  const scratch = createScratch();
  for (const name of ['HOME', 'WATCHDECK_HOME']) vi.stubEnv(name, scratch.env[name]);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    scratch.remove();
  });
  expect(await tryWindow()).toBeUndefined();

  const withoutNamespaces = ['--unshare-user', '--disable-userns', '--uid', '1000'];
  const app = ['--dev-bind', '/', '/', process.execPath, installationRoot];
  expect(await tryWindow('bwrap', [...withoutNamespaces, ...app])).toEqual({
    cause: expect.stringContaining('may not make user namespaces'),
    fix: expect.stringContaining(`"${process.execPath}" flags=(unconfined)`),
  });
});
