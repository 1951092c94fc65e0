import { z } from 'zod';

/** The keys of `config.yml` that govern what is kept of agents' conversations. */
export const agentSettings = {
  /** Off, no prompt, title, question, plan or closing message is stored. */
  keep_prompts: z.boolean().default(true),
};
