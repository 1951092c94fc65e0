import { agentReportSchema, clientPromptSchema, clientToolCallSchema } from '@shared/turn';
import { z } from 'zod';
import type { HookEvent, TurnFollower } from './turn-follower';
import type { TurnLink } from './turn-link';

/** What Watchdeck's plugin in opencode asks of `watchdeck hook`. */
const requestSchema = z.object({
  report: agentReportSchema.optional(),
  call: clientToolCallSchema.optional(),
  prompt: clientPromptSchema.optional(),
  awaits_message: z.boolean().optional(),
});
export type PluginRequest = z.input<typeof requestSchema>;

/** Passes on the requests of the plugin, which has already translated opencode's events. */
export class OpencodeTurns implements TurnFollower {
  constructor(private readonly link: TurnLink) {}

  async answer({ owner, input, signal }: HookEvent): Promise<object | undefined> {
    const { report, call, prompt, awaits_message } = requestSchema.parse(input);
    if (report) await this.link.report(owner, report);
    if (call) return this.link.gate(owner, call, signal);
    if (prompt) return (await this.link.ask(owner, prompt, signal)) ?? undefined;
    return awaits_message ? { text: await this.link.nextMessage() } : undefined;
  }
}
