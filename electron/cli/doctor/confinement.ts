import type { SandboxHealth } from '@shared/boundary';
import type { Check } from './check';

/** What is lost where the machine lacks a feature. */
const GAPS: Record<keyof SandboxHealth['features'], Omit<Check, 'status'>> = {
  unix_socket_rules: {
    name: 'Unix sockets',
    detail:
      "The usual folders of the host's sockets are hidden, but a socket elsewhere can be reached.",
    fix: 'Use a kernel whose Landlock governs Unix sockets.',
  },
  abstract_socket_scope: {
    name: 'abstract sockets',
    detail: 'A command with the whole network can reach abstract sockets, such as X11.',
    fix: 'Use Linux 6.12 or later with Landlock on, or grant named hosts only.',
  },
  session_loopback: {
    name: 'session loopback',
    detail: "A session's commands cannot reach each other's servers.",
    fix: 'Allow unprivileged user and network namespaces.',
  },
  overlays: {
    name: 'rehearsal',
    detail: 'Cards cannot be rehearsed, as throwaway overlays are unavailable.',
    fix: 'Use Linux 6.6 or later.',
  },
  process_limit: {
    name: 'process limit',
    detail: 'limits.processes cannot be enforced here.',
  },
  memory_limit: {
    name: 'memory limit',
    detail: 'limits.memory_mb cannot be enforced here.',
  },
};

/** The fixes are for Linux. No setting of another system gives it these features. */
function warningsFor(missing: (keyof typeof GAPS)[], { backend }: SandboxHealth): Check[] {
  return missing.map((feature) => {
    const { fix, ...gap } = GAPS[feature];
    return { ...gap, status: 'warning', ...(backend === 'bubblewrap' && { fix }) };
  });
}

function proofChecks({ notice, probes = [] }: SandboxHealth): Check[] {
  const results = probes.map(({ claim, held }): Check => {
    if (held) return { name: 'probe', status: 'ok', detail: claim };
    const fix =
      'Results say "partial" until it holds. Send the file from "watchdeck doctor --report" with a bug report.';
    return { name: 'probe', status: 'error', detail: `not shown: ${claim}`, fix };
  });
  return notice ? [{ name: 'untried', status: 'warning', detail: notice }, ...results] : results;
}

export function confinementChecks(health: SandboxHealth): Check[] {
  const name = 'confinement';
  if (!health.available) {
    const { cause = 'It is unavailable.', fix } = health.problem ?? {};
    // Commands may still run direct, and the configured limits do not hold for those.
    const limits = warningsFor(['process_limit', 'memory_limit'], health);
    return [{ name, status: 'error', detail: cause, fix }, ...proofChecks(health), ...limits];
  }
  const features = Object.keys(GAPS) as (keyof typeof GAPS)[];
  const missing = features.filter((feature) => !health.features[feature]);
  return [
    { name, status: 'ok', detail: `${health.backend} ${health.version ?? ''}`.trim() },
    ...proofChecks(health),
    ...warningsFor(missing, health),
  ];
}
