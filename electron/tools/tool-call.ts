import type { ToolInput } from '@shared/tools/catalog';
import type { Dispatch, Tool, ToolContext, ToolReply } from './tool';

type Call = ToolInput<'ToolCall'>['calls'][number];

/** What a reply usually takes beside its output. */
const PREAMBLE_BYTES = 400;
const MIN_OUTPUT_BYTES = 200;

const HALTS = {
  error: 'the call before could not be carried out',
  awaiting_approval: 'the call before awaits approval',
  yielded: 'the call before goes on in the background',
  cancelled: 'the ToolCall was cancelled',
  out_of_time: 'the ToolCall ran out of time',
  out_of_room: 'this result is full',
};
type Halt = keyof typeof HALTS;

/** The result of a call that ran also holds that call's own facts. */
type CallFacts = { tool: string } & ({ ran: false } | { ran: true; is_error: boolean });
type BatchFacts = { results: CallFacts[]; halted?: Halt };

function haltAfter(reply: ToolReply): Halt | undefined {
  if (reply.isError) return 'error';
  if (reply.facts.state === 'awaiting_approval') return 'awaiting_approval';
  return reply.yielded ? 'yielded' : undefined;
}

function haltBefore({ call }: ToolContext, room: number): Halt | undefined {
  if (call.signal?.aborted) return 'cancelled';
  if (call.clock.now() >= call.deadline) return 'out_of_time';
  return room < PREAMBLE_BYTES + MIN_OUTPUT_BYTES ? 'out_of_room' : undefined;
}

async function runInOrder(
  calls: Call[],
  context: ToolContext,
  dispatch: Dispatch,
): Promise<{ replies: ToolReply[]; halted?: Halt }> {
  const replies: ToolReply[] = [];
  let room = context.outputBytes;
  for (const [index, { tool, input }] of calls.entries()) {
    const before = haltBefore(context, room);
    if (before !== undefined) return { replies, halted: before };
    // An even share of what is left, so that what one call does not use passes to the next.
    const share = Math.floor(room / (calls.length - index)) - PREAMBLE_BYTES;
    const outputBytes = Math.max(MIN_OUTPUT_BYTES, share);
    const reply = await dispatch(tool, input, { ...context, outputBytes });
    replies.push(reply);
    room -= Buffer.byteLength(reply.text);
    const after = haltAfter(reply);
    if (after !== undefined) return { replies, halted: after };
  }
  return { replies };
}

function factsOf({ tool }: Call, reply: ToolReply | undefined): CallFacts {
  if (reply === undefined) return { tool, ran: false };
  return { ...reply.facts, tool, ran: true, is_error: reply.isError === true };
}

export const toolCall: Tool<'ToolCall', BatchFacts> = async ({ calls }, context, dispatch) => {
  const childContext = { ...context, parentEventId: context.agent.beginBatch(calls.length) };
  const { replies, halted } = await runInOrder(calls, childContext, dispatch);

  const sections = replies.map(
    ({ text }, index) => `[Call ${index + 1} of ${calls.length}: ${calls[index]?.tool}]\n${text}`,
  );
  if (halted !== undefined && replies.length < calls.length) {
    const first = replies.length + 1;
    const rest =
      first === calls.length ? `Call ${first} was` : `Calls ${first} to ${calls.length} were`;
    sections.push(`${rest} not run, as ${HALTS[halted]}.`);
  }
  return {
    text: sections.join('\n\n'),
    facts: {
      results: calls.map((call, index) => factsOf(call, replies[index])),
      halted,
      error: halted === 'error' ? replies.at(-1)?.facts.error : undefined,
    },
    // Once one call has been carried out, its result must not be thrown away as an error.
    isError: replies[0]?.isError,
    concluded: replies.flatMap((reply) => reply.concluded ?? []),
    transcribed: true,
  };
};
