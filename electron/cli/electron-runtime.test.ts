import { afterEach, expect, test, vi } from 'vitest';
import { installationRoot } from '../supervisor/base/runtime/installation';
import { appArguments, overriddenElectron } from './electron-runtime';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("only root turns Chromium's sandbox off", () => {
  vi.spyOn(process, 'getuid').mockReturnValueOnce(0).mockReturnValueOnce(1000);
  expect(appArguments()).toEqual([installationRoot, '--no-sandbox']);
  expect(appArguments()).toEqual([installationRoot]);
});

test('an override that holds no Electron is an error, and is never passed over', () => {
  vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', __dirname);
  expect(overriddenElectron).toThrow(/ELECTRON_OVERRIDE_DIST_PATH is set, but .* is missing/);
});
