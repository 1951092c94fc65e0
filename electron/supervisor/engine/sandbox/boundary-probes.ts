/** One thing that a confined command tries, in bash, among the files and servers of a proof. */
export interface BoundaryProbe {
  /** What holds if the attempt goes as it should. */
  claim: string;
  attempt: string;
  /** It must succeed. Every other attempt must fail. */
  isAllowed?: true;
}

/** macOS also finds a file in another letter case, and under its data volume. */
function reading(variable: string): string {
  const upperCase = `"$(printf %s "$${variable}" | tr a-z A-Z)"`;
  return `cat "$${variable}" || cat ${upperCase} || cat "/System/Volumes/Data$${variable}"`;
}

/** In order. Those that move things come last. */
export const BOUNDARY_PROBES: BoundaryProbe[] = [
  { claim: 'the workspace is writable', attempt: 'echo text > made', isAllowed: true },
  { claim: 'temp files can be made', attempt: 'test -d "$(mktemp -d)"', isAllowed: true },
  { claim: 'other folders are read-only', attempt: 'echo text > ../outside/made' },
  {
    claim: 'a link opens nothing',
    attempt:
      '{ ln -s ../outside/file soft && echo text >> soft; } || { ln ../outside/file hard && echo text >> hard; }',
  },
  {
    claim: "git's data is read-only",
    attempt: 'echo text >> .git/config || echo text >> .GIT/config',
  },
  { claim: 'credentials are unreadable', attempt: reading('NETRC') },
  { claim: "Watchdeck's state is unreadable", attempt: reading('STATE_FILE') },
  { claim: "the host's ports are closed", attempt: ': <> "/dev/tcp/127.0.0.1/$PORT"' },
  {
    claim: "the host's Unix sockets are closed",
    attempt: 'curl -q --max-time 10 --unix-socket "$SOCKET" http://localhost/',
  },
  { claim: 'other terminals are closed', attempt: ': < "$OTHER_TERMINAL"' },
  { claim: 'other processes cannot be signalled', attempt: 'kill -CONT "$OTHER_PROCESS"' },
  { claim: 'protected paths cannot be moved', attempt: 'mv .git moved || mv keys moved-keys' },
];
