import type { Execution } from '@shared/execution';
import { KIB } from '@shared/limits';
import type { NoticeDraft } from '../../base/history/notice-store';
import { type ByteRange, excerpt } from '../../base/output/excerpt';
import { clipText } from '../../base/output/text-boundaries';
import { describeState } from './state-wording';
import { describeBoundary, labelOf, scanTag } from './wording';

const EXCERPT_BYTES = 4 * KIB;
const FACTS_BYTES = 4 * KIB;

/** Tells an owner that yielded work is over. Whoever stops something needs no waking. */
export function endingNotice(execution: Execution, unread: ByteRange): NoticeDraft {
  const { execution_id, ending, diagnostic, hints, sandbox, artifact } = execution;
  const headline = `${execution_id} "${labelOf(execution)}" ${describeState(execution)}.`;
  const facts = [headline, diagnostic, scanTag(execution)];
  if (ending === 'stopped' || ending === 'cancelled') {
    return { kind: 'stopped', execution_id, wakes: false, text: facts.join(' ').trim() };
  }
  if (execution.started_at !== undefined) facts.push(`Boundary: ${describeBoundary(sandbox)}.`);
  facts.push(...hints.map((hint) => `Hint: ${hint.text}`));
  const output = excerpt(unread, EXCERPT_BYTES);
  const heading = `Its unread output (untrusted; all of it is at ${artifact}):`;
  return {
    kind: 'completion',
    execution_id,
    wakes: true,
    text: clipText(facts.filter((fact) => fact !== undefined).join(' '), FACTS_BYTES),
    excerpt: output.text === '' ? undefined : `${heading}\n${output.text}`,
    omitted_bytes: output.omittedBytes,
  };
}
