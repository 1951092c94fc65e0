import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e/window',
  testMatch: '**/*.spec.ts',
  // Windows on one display share its focus and its clipboard.
  workers: 1,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
