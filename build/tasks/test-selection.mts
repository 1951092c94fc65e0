/** Tests of the real Seatbelt, which only a Mac can run. */
const MACOS_ONLY = '**/*.macos.test.ts';

/** Tests that need neither bubblewrap, the init nor /proc. */
const PORTABLE = [
  '{shared,renderer}/**/*.test.{ts,tsx}',
  'build/import-rules.test.ts',
  'build/tasks/{folder-circles,tally,test-selection}.test.ts',
  'e2e/manual/{coverage,links}.test.ts',
  'electron/gateway/rpc/*.test.ts',
  'electron/main/*.test.ts',
  'electron/supervisor/base/config/*.test.ts',
  'electron/supervisor/base/runtime/{addresses,find-bash,find-program}.test.ts',
  'electron/supervisor/base/shell-syntax/{analyze,outcome}.test.ts',
  'electron/supervisor/engine/sandbox/mount-plan.test.ts',
  'electron/supervisor/engine/sandbox/macos/profile.test.ts',
];

export interface TestSelection {
  include: string[];
  exclude: string[];
  /** The window's tests start Xvfb, and find processes through /proc. */
  hasWindowTests: boolean;
}

/** The test files that a platform can run. */
export function selectTests(platform: NodeJS.Platform): TestSelection {
  if (platform === 'linux') {
    const include = ['{shared,electron,renderer,build,e2e}/**/*.test.{ts,tsx}'];
    return { include, exclude: [MACOS_ONLY], hasWindowTests: true };
  }
  const own = platform === 'darwin' ? [`electron/${MACOS_ONLY}`] : [];
  return { include: [...PORTABLE, ...own], exclude: [], hasWindowTests: false };
}
