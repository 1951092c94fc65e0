import { fileURLToPath } from 'node:url';
import { defaultExclude, defineConfig } from 'vitest/config';
import { selectTests } from './build/tasks/test-selection.mjs';

const { include, exclude } = selectTests(process.platform);
const longTests = process.env.WATCHDECK_FULL === '1' ? [] : ['**/*.full.test.ts'];

export default defineConfig({
  resolve: { alias: { '@shared': fileURLToPath(new URL('./shared', import.meta.url)) } },
  test: {
    include,
    exclude: [...defaultExclude, ...exclude, ...longTests],
    // Most tests wait on other processes, so they use every core.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 20 } },
  },
});
