import type { Finding } from '@shared/api/output';
import { formatCount } from '@shared/display/quantities';
import { type Execution, executionIdOfArtifact } from '@shared/execution';
import type { ToolInput } from '@shared/tools/catalog';
import { globMatcher } from '../supervisor/base/output/search/glob';
import { preparePattern } from '../supervisor/base/output/search/patterns';
import { labelOf } from '../supervisor/engine/executions/wording';
import type { Match, SearchFacts } from './facts';
import { outputCaveats } from './output-caveats';
import type { Tool, ToolContext } from './tool';

const HITS_IN_ONE = 200;
const HITS_IN_EACH = 20;
const MAX_NAMED_UNREADABLE = 20;
/** A hit that starts with this lies far into its line, where `byte_offset` reaches it. */
const CUT_MARK = '…';

/** Collects findings for as long as the reply has room. */
class Report {
  readonly lines: string[] = [];
  readonly matches: Match[] = [];
  readonly unreadable: string[] = [];
  searched = 0;
  hasOmissions = false;

  constructor(private room: number) {}

  get isFull(): boolean {
    return this.room < 0;
  }

  add({ execution, hits, more }: Finding): void {
    const { execution_id, artifact, output_bytes } = execution;
    const heading = `${artifact} "${labelOf(execution)}"`;
    if (!this.say([heading, ...outputCaveats(execution, output_bytes)].join(' '))) return;
    for (const { line, offset, text } of hits) {
      const place = text.startsWith(CUT_MARK) ? `${line} (byte_offset ${offset})` : line;
      if (!this.say(`${place}: ${text}`)) return;
      this.matches.push({ execution_id, artifact, line, byte_offset: offset, text });
    }
    if (more) this.say(`[It has more than these ${hits.length} matching lines.]`);
    this.hasOmissions ||= more;
  }

  private say(line: string): boolean {
    this.room -= Buffer.byteLength(line) + 1;
    if (!this.isFull) this.lines.push(line);
    return !this.isFull;
  }
}

/** Matches the whole address, the address without its scheme, or the execution's id. */
function addressMatcher(glob: string | undefined): (execution: Execution) => boolean {
  if (glob === undefined) return () => true;
  const isMatch = globMatcher(glob.replace(/^artifact:\/\//, ''));
  return ({ session_id, execution_id }) =>
    isMatch(`${session_id}/${execution_id}`) || isMatch(execution_id);
}

/** Says whether it got to the end before the reply was full or the call's time was up. */
async function fill(
  report: Report,
  input: ToolInput<'SearchOutput'>,
  context: ToolContext,
): Promise<boolean> {
  const { clock, deadline, signal: cancelled } = context.call;
  const ending = new AbortController();
  const signal = AbortSignal.any(cancelled ? [ending.signal, cancelled] : [ending.signal]);
  const timer = clock.after(deadline - clock.now(), () => ending.abort());
  try {
    const pattern = await preparePattern(input, signal);
    const maxHits = input.execution_id === undefined ? HITS_IN_EACH : HITS_IN_ONE;
    const query = { pattern, maxHits, signal };
    const named = input.execution_id;
    const executionId = named && (executionIdOfArtifact(named) ?? named);
    const scope = { executionId, isWanted: addressMatcher(input.glob) };
    for await (const step of context.agent.executions.search(scope, query)) {
      report.searched += step.searched_executions;
      report.unreadable.push(...step.unreadable);
      for (const finding of step.findings) report.add(finding);
      if (report.isFull) return false;
    }
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    throw error;
  } finally {
    timer.cancel();
    ending.abort();
  }
}

export const searchOwnOutput: Tool<'SearchOutput', SearchFacts> = async (input, context) => {
  const report = new Report(context.outputBytes);
  const isWhole = await fill(report, input, context);
  const { matches, lines, searched } = report;
  const unreadable = report.unreadable.slice(0, MAX_NAMED_UNREADABLE);
  const text = [
    `${formatCount(matches.length, 'matching line')} in the output of ${formatCount(searched, 'execution')}.`,
    !isWhole && 'The search ended early. Narrow it with a longer pattern, execution_id or glob.',
    unreadable.length > 0 && `The output of these could not be read: ${unreadable.join(', ')}.`,
    matches.length > 0 && `Output (untrusted):\n${lines.join('\n')}`,
  ];
  return {
    text: text.filter(Boolean).join('\n'),
    facts: { matches, searched, unreadable, truncated: !isWhole || report.hasOmissions },
  };
};
