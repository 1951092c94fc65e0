import { formatBytes } from '../display/quantities';
import type { Execution } from '../execution';
import { PREVIEW_BYTES } from '../limits';

/** Something consequential about an execution, which shows even while its row is collapsed. */
export interface Mark {
  tone: 'neutral' | 'warning' | 'danger';
  label: string;
  detail: string;
}

const HINT_LABELS: Record<string, string> = {
  network: 'likely blocked: network',
  host_unreachable: 'host unreachable',
  host_card: 'host card unanswered',
  filesystem: 'likely blocked: files',
  ssh_ownership: 'likely blocked: SSH ownership',
};

const OUTPUT_LIMIT: Mark = {
  tone: 'warning',
  label: 'output truncated',
  detail: 'It was stopped at the output limit. Nothing beyond the limit was kept.',
};

/** The boundary in a word or two, for a table. */
export function boundaryOf({ sandbox }: Execution): string {
  if (sandbox.enforcement === 'none') return 'unconfined';
  if (sandbox.enforcement === 'partial') return 'partly confined';
  if (sandbox.network !== false) return 'confined + network';
  return sandbox.grants.length > 0 ? 'confined + paths' : 'confined';
}

/** Discloses a boundary that was weaker than usual. What never started crossed none. */
export function sandboxMark(execution: Execution): Mark | undefined {
  const { sandbox, started_at, state, ending } = execution;
  if (started_at === undefined && ending !== 'launch_failed') return undefined;
  if (sandbox.enforcement === 'none') {
    const ran = state === 'finished' && ending !== 'launch_failed';
    return {
      tone: 'danger',
      label: ran ? 'ran unconfined' : 'unconfined',
      detail: sandbox.bypass
        ? 'An approved bypass: no limits on files, network or processes.'
        : 'Direct, with no limits on files, network or processes.',
    };
  }
  if (sandbox.enforcement === 'full') return undefined;
  return {
    tone: 'warning',
    label: 'partly confined',
    detail: sandbox.caveat ?? 'The kernel did not enforce the whole boundary.',
  };
}

/** Reach beyond the tier, within the sandbox. Git's own data is too usual a grant to be marked. */
function grantMarks({ sandbox, started_at }: Execution): Mark[] {
  if (started_at === undefined || sandbox.enforcement === 'none') return [];
  const marks: Mark[] = [];
  const hosts = sandbox.network === true ? ['any host'] : sandbox.network || [];
  if (hosts.length > 0) {
    marks.push({ tone: 'neutral', label: 'network', detail: `Granted: ${hosts.join(', ')}` });
  }
  const paths = sandbox.grants
    .filter(({ scope }) => scope !== 'git')
    .map(({ access, path }) => `${access} ${path}`);
  if (paths.length > 0) {
    marks.push({ tone: 'neutral', label: 'extra paths', detail: `Granted: ${paths.join(', ')}` });
  }
  return marks;
}

export function hintMarks({ hints }: Execution): Mark[] {
  return hints.map(({ kind, text, cause }) => ({
    tone: 'warning',
    label: HINT_LABELS[kind] ?? kind.replaceAll('_', ' '),
    detail: cause ?? text,
  }));
}

/** Judges the whole execution's preview, whatever each poll of the agent returned. */
export function truncationMark(execution: Execution): Mark | undefined {
  if (execution.output_removed) {
    return { tone: 'neutral', label: 'output removed', detail: 'A clean-up deleted its output.' };
  }
  if (execution.ending === 'output_limit') return OUTPUT_LIMIT;
  if (execution.output_bytes <= PREVIEW_BYTES) return undefined;
  return {
    tone: 'neutral',
    label: 'preview truncated',
    detail: `The row shows the last ${formatBytes(PREVIEW_BYTES)}. Full output has the rest.`,
  };
}

export function marksOf(execution: Execution): Mark[] {
  return [
    sandboxMark(execution),
    ...grantMarks(execution),
    ...hintMarks(execution),
    truncationMark(execution),
  ].filter((mark) => mark !== undefined);
}

export interface Retained {
  /** What the preview leaves out. */
  omitted_bytes: number;
  /** How much output can be read now; null where none can, or the count is unknown. */
  retained_bytes: number | null;
}

/** The marks of read-only evidence, whose preview is whole only if the artifact backs it. */
export function evidenceMarks(execution: Execution, retained: Retained): Mark[] {
  const limit = execution.ending === 'output_limit' ? OUTPUT_LIMIT : undefined;
  return [sandboxMark(execution), limit, completenessMark(execution, retained)].filter(
    (mark) => mark !== undefined,
  );
}

function completenessMark(execution: Execution, retained: Retained): Mark | undefined {
  const reported = formatBytes(execution.output_bytes);
  if (retained.retained_bytes === null) {
    if (execution.output_bytes === 0 && retained.omitted_bytes === 0) return undefined;
    return {
      tone: 'warning',
      label: 'preview truncated',
      detail: `It reported ${reported} of output, and no retained copy can be read.`,
    };
  }
  if (retained.retained_bytes >= execution.output_bytes) return undefined;
  return {
    tone: 'warning',
    label: 'later output may be missing',
    detail: `It reported ${reported}, and ${formatBytes(retained.retained_bytes)} can be read.`,
  };
}
