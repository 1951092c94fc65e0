import { NO_GRANTS } from '@shared/boundary';
import type { Hint } from '@shared/execution';
import { KIB } from '@shared/limits';
import { createTwoFilesPatch } from 'diff';
import type { Approvals } from '../../engine/approvals/approvals';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { Question } from '../../engine/permissions/verdict';

const CHANGE_CARD_TIMEOUT_MS = 600_000;
const MAX_CARDS_PER_COMMAND = 8;
const MAX_DIFF_CHARS = 128 * KIB;
const MAX_SUMMARY_CHARS = 600;
/** Bounds the time that comparing takes. Past it, the card shows both texts whole. */
const MAX_EDITED_LINES = 500;

/** A change that can make a program run outside the sandbox. */
export interface GuardedChange {
  /** Completes "It wants to ...". */
  summary: string;
  files: { path: string; before: string; after: string }[];
  warnings: string[];
}

function diffOf({ path, before, after }: GuardedChange['files'][number]): string {
  const patch = createTwoFilesPatch(path, path, before, after, '', '', {
    maxEditLength: MAX_EDITED_LINES,
  });
  const whole = `${before.replace(/^/gm, '-')}\n${after.replace(/^/gm, '+')}\n`;
  return patch?.replace(/^(Index: .*\n)?=+\n/, '') ?? `--- ${path}\n+++ ${path}\n${whole}`;
}

/** Asks the operator about one command's changes, and tells its agent what became of them. */
export class ChangeCards {
  /** For the command's result. */
  readonly hints: Hint[] = [];
  private asked = 0;

  constructor(
    private readonly live: LiveExecution,
    private readonly approvals: Approvals,
  ) {}

  /** Resolves to undefined once it is allowed, and otherwise to why it is not. */
  async refusalOf(change: GuardedChange, signal?: AbortSignal): Promise<string | undefined> {
    const diff = change.files.map(diffOf).join('');
    if (diff.length > MAX_DIFF_CHARS || /[\0\ufffd]/.test(diff)) {
      return 'A card cannot show it, as it is binary or over 128 KiB. The operator can make the change.';
    }
    if (++this.asked > MAX_CARDS_PER_COMMAND) {
      return `The command has raised ${MAX_CARDS_PER_COMMAND} such cards, which is the limit.`;
    }
    const { live } = this;
    const summary = change.summary.slice(0, MAX_SUMMARY_CHARS);
    const waiting = { kind: 'git_card', text: `It waits for the operator's leave to ${summary}.` };
    const stopped = new AbortController();
    const follow = (): void => {
      if (live.record.state !== 'running') stopped.abort();
    };
    const stopFollowing = live.changed.on(follow);
    follow();
    live.amend({ hints: [...live.record.hints, waiting] });
    const ended = AbortSignal.any([stopped.signal, ...(signal ? [signal] : [])]);
    try {
      return await this.ask({ ...change, summary }, diff, ended);
    } catch (error) {
      if (!ended.aborted) throw error;
      return 'The command ended before the operator had answered.';
    } finally {
      stopFollowing();
      live.amend({ hints: live.record.hints.filter((hint) => hint !== waiting) });
    }
  }

  tell(text: string): void {
    const isNew = this.hints.every((hint) => hint.text !== text);
    if (isNew && this.hints.length < MAX_CARDS_PER_COMMAND) this.hints.push({ kind: 'git', text });
  }

  private async ask(
    change: GuardedChange,
    diff: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { execution_id, session_id, owner, command, cwd, tty } = this.live.record;
    const { authority } = this.live;
    const reason = `It wants to ${change.summary}.`;
    const question: Question = {
      action: 'ask',
      authority,
      decision: { verdict: 'ask', by: 'sandbox', reason },
      card: {
        ...{ execution_id, session_id, owner, command, cwd, tty, reason, diff },
        kind: 'git_change',
        // What it allows runs outside the sandbox, so no automatic reviewer may allow it.
        confined: false,
        grants: NO_GRANTS,
        warnings: change.warnings,
      },
    };
    const allowed = { verdict: 'allow', by: 'operator', scope: 'once' } as const;
    const decision = { ...allowed, reason: `The operator let it ${change.summary}.` };
    const answer = await this.approvals.request(
      {
        action: { kind: 'git_change', execution_id, paths: change.files.map(({ path }) => path) },
        sessionId: session_id,
        judge: () => question,
        accept: () => ({ answer: { action: 'allow', authority, decision }, rules: [] }),
        timeoutMs: CHANGE_CARD_TIMEOUT_MS,
      },
      signal,
    );
    if (answer.action === 'allow') return undefined;
    const { note } = answer.decision;
    return note ? `${answer.decision.reason} Their note: "${note}"` : answer.decision.reason;
  }
}
