import { expect, test } from 'vitest';
import { findBash } from './find-bash';

test("Homebrew's bash is preferred on macOS, and only there", () => {
  const hasBoth = (path: string) => ['/bin/bash', '/usr/local/bin/bash'].includes(path);
  expect(findBash('darwin', hasBoth)).toBe('/usr/local/bin/bash');
  expect(findBash('linux', hasBoth)).toBe('/bin/bash');
  expect(findBash('darwin', (path) => path === '/bin/bash')).toBe('/bin/bash');
});
