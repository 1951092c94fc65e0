import { z } from 'zod';
import { decisionSchema } from '../approval';
import { executionSchema } from '../execution';
import { MAX_INPUT_BYTES, MAX_READ_BYTES } from '../limits';
import { toolRecordSchema } from '../transcript-event';
import { id, method, nothing } from './method';

const terminalSide = z.number().int().min(2).max(1000);

export const executionsApi = {
  'executions.live': method({}, z.array(executionSchema)),
  'executions.get': method(
    { execution_id: id },
    z.object({
      execution: executionSchema,
      decisions: z.array(decisionSchema),
      /** The transcript event of its initiating row. */
      event_id: z.number().optional(),
    }),
  ),
  'executions.toolRecords': method({ execution_id: id }, z.array(toolRecordSchema)),
  'executions.interrupt': method({ execution_id: id }, nothing),
  /** Answers once every process is gone. */
  'executions.stop': method({ execution_id: id }, executionSchema),
  'executions.stopAll': method({ session_id: id.optional() }, z.array(executionSchema)),
  /** The operator's keys on a PTY. They are never recorded. */
  'executions.type': method({ execution_id: id, chars: z.string().max(MAX_INPUT_BYTES) }, nothing),
  'executions.resize': method(
    { execution_id: id, columns: terminalSide, rows: terminalSide },
    nothing,
  ),
  /** The latest output, as text with its escape sequences. */
  'output.preview': method(
    { execution_id: id },
    z.object({
      text: z.string(),
      omitted_bytes: z.number(),
      /** How many bytes can be read now; null where the output is missing. */
      retained_bytes: z.number().nullable(),
    }),
  ),
  /** Exact bytes. With nothing new, a live execution's read waits up to `wait_ms` for more. */
  'output.read': method(
    {
      execution_id: id,
      offset: z.number().int().min(0),
      max_bytes: z.number().int().min(1).max(MAX_READ_BYTES).default(MAX_READ_BYTES),
      wait_ms: z.number().min(0).max(30_000).default(0),
    },
    /** `done` means that the execution has finished and nothing follows these bytes. */
    z.object({ base64: z.string(), next_offset: z.number(), done: z.boolean() }),
  ),
};
