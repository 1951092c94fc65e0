import { z } from 'zod';

/** Something that an agent wants to do. Only some kinds belong to an execution. */
export const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('run'), execution_id: z.string() }),
  z.object({ kind: z.literal('evaluate'), execution_id: z.string() }),
  /** A running command's connection to `host:port`. */
  z.object({ kind: z.literal('connect'), execution_id: z.string(), destination: z.string() }),
  /** A command's change to git's configuration or hooks, or its checkout of a client's settings. */
  z.object({ kind: z.literal('git_change'), execution_id: z.string(), paths: z.array(z.string()) }),
  /** One use of a secret that a running command was granted. */
  z.object({ kind: z.literal('use_secret'), execution_id: z.string() }),
  /** A client's own tool writes or reads these real paths. */
  z.object({ kind: z.literal('edit'), edit_id: z.string(), paths: z.array(z.string()) }),
  z.object({ kind: z.literal('read'), lookup_id: z.string(), paths: z.array(z.string()) }),
]);
export type Action = z.infer<typeof actionSchema>;

export function executionIdOfAction(action: Action): string | undefined {
  return 'execution_id' in action ? action.execution_id : undefined;
}
