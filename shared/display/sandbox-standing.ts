import type { SandboxHealth } from '../boundary';

export interface Standing {
  tone: 'success' | 'warning' | 'danger';
  title: string;
  /** A word or two, for the status bar. */
  label: string;
}

/** How far the operator can rely on a machine's sandbox. */
export function standingOf({ available, backend, notice, probes }: SandboxHealth): Standing {
  if (!available) {
    return { tone: 'danger', title: 'Commands cannot be confined', label: 'unavailable' };
  }
  if (probes?.some(({ held }) => !held)) {
    return { tone: 'danger', title: 'The sandbox failed a probe', label: `${backend}, partial` };
  }
  if (notice) return { tone: 'warning', title: 'Ready, but untried', label: `${backend}, untried` };
  return { tone: 'success', title: 'Ready', label: backend };
}
