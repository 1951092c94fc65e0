import type { Agent } from '../testing/agent';
import { settle, timed } from './statistics';

/** Times a whole `Bash` call. After a pause, it starts in the session's spare sandbox. */
export function confinedTrue(agent: Agent): Promise<number> {
  return timed(async () => {
    const { exit_code, sandbox, text } = await agent.bash('true');
    if (exit_code !== 0 || sandbox.enforcement !== 'full') throw new Error(text);
  });
}

/** `Inspect` leaves a spare sandbox of another tier, which the next command cannot use. */
export async function trueWithNoSpare(agent: Agent): Promise<number> {
  await agent.call('Inspect', { command: 'true' });
  await settle();
  return confinedTrue(agent);
}

/** The spare is still being set up when the command comes. */
export async function trueBackToBack(agent: Agent): Promise<number> {
  await confinedTrue(agent);
  return confinedTrue(agent);
}
