import { z } from 'zod';
import { callTermsSchema, clientGuardsSchema } from '../client-guards';
import { executionSchema } from '../execution';
import { clientSchema, ownerSchema, ROOT_OWNER, sessionSchema } from '../session';
import { commandField, pathField } from '../tools/fields';
import { outputTools } from '../tools/output-tools';
import {
  agentReportSchema,
  clientPromptSchema,
  clientToolCallSchema,
  gateAnswerSchema,
  promptAnswerSchema,
} from '../turn';
import { clientMountSchema, confinedLaunchSchema } from './confined-client';
import { id, method, nothing } from './method';

/** Where an MCP result carries its facts. */
export const RESULT_META_KEY = 'watchdeck/result';

export const toolResultSchema = z.object({
  /** Written for a model. */
  text: z.string(),
  is_error: z.boolean(),
  /** The same facts, for a program. */
  facts: z.record(z.string(), z.unknown()),
  /** To acknowledge once the result has been passed on; absent where nothing depends on that. */
  receipt: z.number().optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

export interface RunOutput {
  stream: 'stdout' | 'stderr';
  base64: string;
}

export interface CallProgress {
  progress_id: number;
  message: string;
  is_waiting: boolean;
}

export type ProgressListener = (message: string, isWaiting: boolean) => void;

const artifactEntrySchema = z.object({
  artifact: z.string(),
  execution_id: z.string(),
  output_bytes: z.number(),
});
export type ArtifactEntry = z.infer<typeof artifactEntrySchema>;

/** `notes` say where the output goes on, and what may be missing from it. */
const artifactPageSchema = z.object({ text: z.string(), notes: z.array(z.string()) });
export type ArtifactPage = z.infer<typeof artifactPageSchema>;

const owner = ownerSchema.default(ROOT_OWNER);

/** What a bridge or the command line can ask on an agent's behalf. It holds no operator's power. */
export const agentApi = {
  /** Sent by a confined client's launch, ahead of the client's own words. It cannot be undone. */
  'agent.confine': method(confinedLaunchSchema.shape, nothing),
  /** Sent by that launch on its own connection, for as long as which the sandbox counts as there. */
  'agent.describeBoundary': method(
    { mounts: z.array(clientMountSchema), watch: z.unknown() },
    nothing,
  ),
  /** Binds the connection to one session for good: by id, else by resume key, else a new one. */
  'agent.attach': method(
    {
      protocol: z.number(),
      session_id: id.optional(),
      workspace: pathField,
      resume_key: z.string().max(5000).optional(),
      /** The `watchdeck launch` that this comes from. With no resume key, it gets that one's session. */
      launch: id.optional(),
      /** This conversation's calls cannot be told from another's, so it shares the launch's session. */
      shares_session: z.boolean().optional(),
      /** Replaces the session's environment; that of a session named by id only for a launch. */
      environment: z.record(z.string(), z.string()).optional(),
      /** Given by a bridge, which stays for as long as its agent does. */
      client: clientSchema.optional(),
      /** Given by whoever has read the client's settings: its launch, or else its bridge. */
      guards: clientGuardsSchema.optional(),
      budget_ms: z.number().min(250).optional(),
      /** The client tells of its turns over this connection, so they are unknown without it. */
      follows_turns: z.boolean().optional(),
    },
    sessionSchema,
  ),
  'agent.call': method(
    {
      tool: z.string().max(200),
      input: z.unknown().optional(),
      owner,
      terms: callTermsSchema.optional(),
      /** Asks for `call.progress` notifications under this number. */
      progress_id: z.number().optional(),
    },
    toolResultSchema,
  ),
  'agent.acknowledge': method({ receipt: z.number(), delivered: z.boolean() }, nothing),
  'agent.listArtifacts': method({ owner: ownerSchema }, z.array(artifactEntrySchema)),
  'agent.readArtifact': method(
    { owner: ownerSchema, page: outputTools.ReadOutput.input },
    artifactPageSchema,
  ),
  /** A sub-agent has left, so its completions go to its parent. */
  'agent.depart': method({ owner: ownerSchema }, nothing),
  /** What to wake the idle root agent with, once there is cause; null once another listens instead. */
  'agent.nextWakeUp': method({ listener: id }, z.string().nullable()),
  /** Whether a wake-up that reaches the root agent now still has a cause. */
  'agent.hasWakingMail': method({}, z.boolean()),
  /** Tells of a prompt, the end of a tool's call or of a turn, or a wait in the terminal. */
  'agent.report': method({ owner, report: agentReportSchema }, nothing),
  /** Asks before one of the client's own tools runs. It waits through a card and through a pause. */
  'agent.beforeTool': method({ owner, call: clientToolCallSchema }, gateAnswerSchema),
  /** Puts the client's own prompt in the inbox. Null once it has been settled some other way. */
  'agent.ask': method({ owner, prompt: clientPromptSchema }, promptAnswerSchema.nullable()),
  /** The operator's next message, for a bridge that can hand it to its client as a prompt. */
  'agent.nextMessage': method({}, z.string().nullable()),
  /** Runs one command to its end, with `run.output` and `run.state` notifications on the way. */
  'agent.run': method({ command: commandField, workdir: pathField.optional() }, executionSchema),
  'agent.interruptRun': method({}, nothing),
};
