import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e/window',
  testMatch: '**/*.spec.ts',
  testIgnore: process.env.WATCHDECK_FULL === '1' ? [] : ['**/*.full.spec.ts'],
  // Windows on one display share its focus and its clipboard. On Linux each worker has its own.
  workers: process.platform === 'linux' ? 2 : 1,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
