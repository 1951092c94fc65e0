import { DEFAULT_WAIT_MS } from '@shared/tools/watching-tools';
import type { Tool } from './tool';

const NOTHING_IN_TIME =
  'Nothing woke you in that time. Call Wait again if you still expect something.';
/** It may answer a wake-up whose notices were read already, so it invites no further call. */
const NOTHING_NOW = 'Nothing new needs your attention.';

/** Only waits: the notices ride on its result, as they do on any other. */
export const wait: Tool<'Wait', { timed_out: boolean }> = async (
  { timeout_ms = DEFAULT_WAIT_MS },
  context,
) => {
  const { agent, call, parentEventId } = context;
  const deadline = Math.min(call.deadline, call.clock.now() + timeout_ms);
  const hasMail = await agent.waitForMail({ ...call, deadline });
  if (hasMail) return { text: 'You have mail.', facts: { timed_out: false } };
  return {
    text: timeout_ms === 0 ? NOTHING_NOW : NOTHING_IN_TIME,
    facts: { timed_out: true },
    // An idle agent would otherwise fill its transcript with rows that say nothing.
    transcribed: parentEventId === undefined,
  };
};
