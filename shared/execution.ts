import { z } from 'zod';
import { sandboxReportSchema } from './boundary';
import { changeCountsSchema, checkpointNotesSchema } from './changes';

export const executionStateSchema = z.enum([
  'awaiting_approval',
  'queued',
  'running',
  'stopping',
  'finished',
]);
export type ExecutionState = z.infer<typeof executionStateSchema>;

export const endingSchema = z.enum([
  'exited',
  'signaled',
  'interrupted',
  'stopped',
  'timed_out',
  'output_limit',
  'launch_failed',
  'denied',
  'cancelled',
  'lost',
]);
export type Ending = z.infer<typeof endingSchema>;

export const outcomeSchema = z.enum([
  'success',
  'failure',
  'no_match',
  'different',
  'false',
  'unknown',
]);
export type Outcome = z.infer<typeof outcomeSchema>;

export const executionKindSchema = z.enum(['bash', 'monitor', 'batch_eval', 'live_eval', 'shell']);
export type ExecutionKind = z.infer<typeof executionKindSchema>;

export const hintSchema = z.object({
  kind: z.string(),
  text: z.string(),
  /** The start of `text`, without the advice that is meant for agents. */
  cause: z.string().optional(),
});
export type Hint = z.infer<typeof hintSchema>;

const byteRangeSchema = z.object({ start: z.number(), end: z.number() });
const evalSectionsSchema = z.object({
  printed: byteRangeSchema,
  diagnostics: byteRangeSchema.optional(),
  value: byteRangeSchema.optional(),
  error: byteRangeSchema.optional(),
});
export type EvalSections = z.infer<typeof evalSectionsSchema>;

/** The one record of a command, from its request to its ending. Times are Unix milliseconds. */
export const executionSchema = z.object({
  execution_id: z.string(),
  session_id: z.string(),
  owner: z.string(),
  kind: executionKindSchema,
  command: z.string(),
  description: z.string().optional(),
  cwd: z.string(),
  tty: z.boolean(),
  /** A durable job outlives its agent and the supervisor. */
  durable: z.boolean(),
  /** The reach that the agent asked for, as it asked. */
  requested: z
    .object({
      bypass: z.boolean(),
      network: z.union([z.boolean(), z.array(z.string())]),
      read: z.array(z.string()),
      write: z.array(z.string()),
      secrets: z.array(z.string()).optional(),
      justification: z.string().optional(),
    })
    .optional(),
  state: executionStateSchema,
  ending: endingSchema.optional(),
  exit_code: z.number().optional(),
  signal: z.string().optional(),
  outcome: outcomeSchema.optional(),
  /** Watchdeck's own words, apart from the output: why it was denied, failed to start or was ended. */
  diagnostic: z.string().optional(),
  sandbox: sandboxReportSchema,
  hints: z.array(hintSchema),
  /** Its call returned before it finished. */
  yielded: z.boolean(),
  created_at: z.number(),
  started_at: z.number().optional(),
  finished_at: z.number().optional(),
  /** When its deadline ends it, fixed as the process starts. */
  expires_at: z.number().optional(),
  wall_ms: z.number().optional(),
  output_bytes: z.number(),
  output_lines: z.number(),
  artifact: z.string(),
  /** The operator's clean-up deleted the output. */
  output_removed: z.boolean().optional(),
  /** Lines that a monitor has reported. */
  event_count: z.number().optional(),
  /** Where each part of an Eval's result lies in its output. */
  sections: evalSectionsSchema.optional(),
  /** The files that it changed in its workspace, once that is known. */
  changes: changeCountsSchema.optional(),
  checkpoint: checkpointNotesSchema.optional(),
  /** The operator's undos that took back some or all of its changes. */
  undos: z.array(z.object({ undo_id: z.string(), at: z.number() })).optional(),
  /** Destinations that it reached for through the proxy. */
  hosts: z.array(z.object({ host: z.string(), allowed: z.boolean() })).optional(),
});
export type Execution = z.infer<typeof executionSchema>;
export type PermissionRequest = NonNullable<Execution['requested']>;

const ARTIFACT_SCHEME = 'artifact://';

export function artifactAddress(sessionId: string, executionId: string): string {
  return `${ARTIFACT_SCHEME}${sessionId}/${executionId}`;
}

/** The execution that an address names, or undefined where it is no artifact address. */
export function executionIdOfArtifact(address: string): string | undefined {
  return /^artifact:\/\/[\w-]+\/([\w-]+)$/.exec(address)?.[1];
}
