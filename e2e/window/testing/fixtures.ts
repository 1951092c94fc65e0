import { test as base, expect } from '@playwright/test';
import { startDisplay } from '../../testing/display';
import { DesktopApp } from './desktop-app';

export { expectAccessible, screenshot, THEMES, useTheme } from './inspection';
export { expect };

interface Fixtures {
  /** A scratch world in which the test launches the app itself. */
  stoppedApp: DesktopApp;
  /** The same with the app running and its window open. */
  app: DesktopApp;
}

export const test = base.extend<Fixtures, { ownDisplay: undefined }>({
  ownDisplay: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const display = process.platform === 'linux' ? await startDisplay() : undefined;
      if (display) {
        Object.assign(process.env, { DISPLAY: display.name, WAYLAND_DISPLAY: '' });
      }
      await use(undefined);
      await display?.stop();
    },
    { scope: 'worker', auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  stoppedApp: async ({}, use, info) => {
    const app = new DesktopApp();
    await use(app);
    if (info.errors.length > 0) {
      // The page may be closed or crashed, which is no further failure.
      await app.page
        ?.screenshot({ path: info.outputPath('failure.png'), timeout: 5000 })
        .catch(() => {});
    }
    await app.dispose();
    expect(app.pageErrors).toEqual([]);
  },
  app: async ({ stoppedApp }, use) => {
    await stoppedApp.launch();
    await use(stoppedApp);
  },
});
