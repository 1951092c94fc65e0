import type { OperatorEvent } from '@shared/api/events';
import { firstLine } from '@shared/display/first-line';
import { create } from 'zustand';
import { onOperatorEvents } from '../../stores/events';

interface Step {
  text: string;
  isCode: boolean;
}

/** By `HOST SESSION`. An agent thinks for most of a turn, and this is all that shows of it then. */
const useLastSteps = create<Record<string, Step | undefined>>(() => ({}));

/** The session's id and its new last step, which is undefined once its turn is over. */
function stepIn(event: OperatorEvent): [string, Step | undefined] | undefined {
  if (event.type === 'execution') {
    const { session_id, command, state, started_at, yielded } = event.execution;
    const hasRun = state === 'finished' && started_at !== undefined && !yielded;
    return hasRun ? [session_id, { text: firstLine(command), isCode: true }] : undefined;
  }
  if (event.type !== 'session') return undefined;
  const { id, doing, agent_state } = event.session;
  if (doing !== undefined) return [id, { text: doing, isCode: false }];
  return agent_state === 'working' || agent_state === 'asking' ? undefined : [id, undefined];
}

export function followLastSteps(): void {
  onOperatorEvents((host, events) => {
    const steps = events.map(stepIn).filter((step) => step !== undefined);
    if (steps.length === 0) return;
    const added = Object.fromEntries(steps.map(([id, step]) => [`${host} ${id}`, step]));
    useLastSteps.setState((known) => {
      const kept = Object.entries({ ...known, ...added }).filter(([, step]) => step !== undefined);
      return Object.fromEntries(kept);
    }, true);
  });
}

export function useLastStep(host: string, sessionId: string): Step | undefined {
  return useLastSteps((steps) => steps[`${host} ${sessionId}`]);
}
