import type { Execution } from '@shared/execution';
import { create } from 'zustand';
import { onOperatorEvents } from './events';
import { useHosts } from './hosts';

interface Progress extends Pick<Execution, 'execution_id' | 'output_bytes' | 'output_lines'> {
  host: string;
}

const REDRAW_MS = 200;

/** Apart from `useHosts`, so that streaming output redraws only what shows its size. */
const useProgress = create<ReadonlyMap<string, Progress>>(() => new Map());
const latest = new Map<string, Progress>();
let scheduled = false;

function publish(): void {
  scheduled = false;
  const { states } = useHosts.getState();
  for (const [key, { host, execution_id }] of latest) {
    if (!states.get(host)?.live.has(execution_id)) latest.delete(key);
  }
  useProgress.setState(new Map(latest), true);
}

export function followProgress(): void {
  onOperatorEvents((host, events) => {
    for (const event of events) {
      if (event.type !== 'progress') continue;
      const { execution_id, output_bytes, output_lines } = event;
      latest.set(`${host} ${execution_id}`, { host, execution_id, output_bytes, output_lines });
      if (!scheduled) setTimeout(publish, REDRAW_MS);
      scheduled = true;
    }
  });
}

/** The execution, with the latest counts of its output. */
export function useWithProgress(host: string, execution: Execution): Execution {
  const progress = useProgress((all) => all.get(`${host} ${execution.execution_id}`));
  if (progress === undefined || progress.output_bytes <= execution.output_bytes) return execution;
  return { ...execution, output_bytes: progress.output_bytes, output_lines: progress.output_lines };
}

/** How many bytes a live execution has printed. */
export function useOutputSize(host: string, executionId: string): number {
  const recorded = useHosts(({ states }) => states.get(host)?.live.get(executionId)?.output_bytes);
  const reported = useProgress((all) => all.get(`${host} ${executionId}`)?.output_bytes);
  return Math.max(recorded ?? 0, reported ?? 0);
}
