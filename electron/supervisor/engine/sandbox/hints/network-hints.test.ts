import { expect, test } from 'vitest';
import { authorityOf } from '../testing/world';
import type { Failure } from './failure';
import { networkHint } from './network-hints';

// Both lists were written from memory of each tool's wording, and none was captured from a run,
// as no test may look a name up. `linux/hints.test.ts` and `e2e/toolchains` run real tools.
const FAILED_LOOKUPS = [
  'curl: (6) Could not resolve host: example.test',
  "fatal: unable to access 'https://example.test/a.git/': Could not resolve host: example.test",
  'ssh: Could not resolve hostname example.test: Temporary failure in name resolution',
  'npm error code EAI_AGAIN',
  ' ERR_PNPM_META_FETCH_FAIL  GET https://example.test/a: request to https://example.test/a failed, reason: getaddrinfo EAI_AGAIN example.test',
  'Error: getaddrinfo ENOTFOUND example.test',
  'socket.gaierror: [Errno -3] Temporary failure in name resolution',
  'socket.gaierror: [Errno 8] nodename nor servname provided, or not known',
  '  Caused by: failed to lookup address information: Try again',
  "  [6] Couldn't resolve host name (Could not resolve host: example.test)",
  'go: example.test/a: Get "https://example.test/a": dial tcp: lookup example.test on [::1]:53: read udp [::1]:40000->[::1]:53: read: connection refused',
  'java.net.UnknownHostException: example.test',
  "  Temporary failure resolving 'example.test'",
  'OSError: [Errno 101] Network is unreachable',
];

const OTHER_FAILURES = [
  "ModuleNotFoundError: No module named 'requests'",
  "FileNotFoundError: [Errno 2] No such file or directory: 'a'",
  'npm error ERESOLVE could not resolve',
  '✘ [ERROR] Could not resolve "left-pad"',
  '[ERROR] Failed to execute goal on project a: Could not resolve dependencies for project a:a:jar:1',
  "> Could not resolve all files for configuration ':compileClasspath'.",
  "fatal: could not resolve 'HEAD~9'",
  'error[E0433]: failed to resolve: use of undeclared crate or module `a`',
  'FAIL name resolution > prefers the inner scope',
  'System.IO.FileNotFoundException: Could not load file or assembly',
];

function hintFor(output: string) {
  return networkHint({ output, command: 'tool', authority: authorityOf({}) } as Failure);
}

test.each(FAILED_LOOKUPS)('asks for the network after: %s', (output) => {
  expect(hintFor(output)).toMatchObject({
    cause: 'The network is off in this sandbox.',
    text: expect.stringContaining('{"network":true}'),
  });
});

test.each(OTHER_FAILURES)('says nothing after: %s', (output) => {
  expect(hintFor(output)).toBeUndefined();
});
