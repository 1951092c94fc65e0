import { formatCount } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';

export interface QuitQuestion {
  message: string;
  detail: string;
}

/** What to ask before quitting, or undefined where quitting would end nothing. */
export function quitQuestion(
  live: Pick<Execution, 'durable' | 'state'>[],
  hostedAgents = 0,
): QuitQuestion | undefined {
  const surviving = live.filter(({ durable, state }) => durable && state === 'running').length;
  const ending = live.length - surviving;
  if (ending + hostedAgents === 0) return undefined;
  const stopped = [
    hostedAgents > 0 && formatCount(hostedAgents, 'agent'),
    ending > 0 && formatCount(ending, 'command'),
  ];
  const sentences = [
    'Agents cannot run commands until you open Watchdeck again.',
    surviving > 0 && `${formatCount(surviving, 'durable job')} will go on.`,
    'To keep everything running, close the window instead.',
  ];
  return {
    message: `Quit and stop ${stopped.filter(Boolean).join(' and ')}?`,
    detail: sentences.filter(Boolean).join(' '),
  };
}
