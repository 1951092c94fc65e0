import type { EvalSections, Execution } from '@shared/execution';
import { type ByteRange, type Excerpt, excerpt } from '../supervisor/base/output/excerpt';
import { preambleOf, startReply } from './execution-reply';
import type { EvalFacts } from './facts';
import type { ToolContext, ToolReply } from './tool';

type SectionName = keyof EvalSections;

/** In the order that they are shown. */
const HEADINGS: [SectionName, string][] = [
  ['value', 'Value'],
  ['error', 'It threw'],
  ['printed', 'Output'],
  ['diagnostics', 'Diagnostics'],
];

/** Smallest first, each with an even share of what is left, so that only the large ones are cut. */
function readSections(
  execution: Execution,
  spool: ByteRange,
  maxBytes: number,
): Map<SectionName, Excerpt> {
  const present = HEADINGS.flatMap(([name]) => {
    const range = execution.sections?.[name];
    return range === undefined ? [] : { name, range, size: range.end - range.start };
  });
  const excerpts = new Map<SectionName, Excerpt>();
  let room = maxBytes;
  for (const { name, range } of present.sort((one, other) => one.size - other.size)) {
    const share = Math.floor(room / (present.length - excerpts.size));
    const shown = excerpt({ ...spool, ...range }, share);
    excerpts.set(name, shown);
    room -= Buffer.byteLength(shown.text);
  }
  return excerpts;
}

/** The reply to an Eval: its value, its output and its diagnostics, each on its own. */
export function evalReply(executionId: string, context: ToolContext): ToolReply<EvalFacts> {
  const reply = startReply(executionId, context);
  const execution = context.agent.executions.get(executionId);
  if (execution.sections === undefined || reply.isError) return reply;
  const spool = context.agent.executions.pollableOutput(execution);
  if (spool === undefined) return reply;

  const excerpts = readSections(execution, spool, context.outputBytes);
  const omittedBytes = [...excerpts.values()].reduce((sum, part) => sum + part.omittedBytes, 0);
  const textOf = (name: SectionName): string | undefined => excerpts.get(name)?.text;
  const parts = HEADINGS.flatMap(([name, heading]) => {
    const text = textOf(name);
    return text ? `${heading}:\n${text.replace(/\n$/, '')}` : [];
  });
  if (!excerpts.has('value') && !excerpts.has('error')) parts.unshift('It gave no value.');
  return {
    ...reply,
    text: [preambleOf({ execution, output: '', omittedBytes }), ...parts].join('\n'),
    quotes: HEADINGS.flatMap(([name]) => excerpts.get(name)?.quotes ?? []),
    facts: {
      ...reply.facts,
      value: textOf('value'),
      thrown: textOf('error'),
      output: textOf('printed'),
      diagnostics: textOf('diagnostics') ?? '',
      omitted_bytes: omittedBytes,
    },
  };
}
