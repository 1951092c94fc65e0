import type { Hint } from '@shared/execution';
import type { LiveExecution } from '../executions/live-execution';
import { makeHint } from '../sandbox/hints/hint';
import { PROXY_HINT_KINDS } from '../sandbox/hints/network-hints';
import { grantRequest } from '../sandbox/hints/requests';

export const MAX_LISTED_HOSTS = 200;
const MAX_HINTED_HOSTS = 5;

export interface Refusal {
  /** Whole sentences, which name the destination. */
  reason: string;
  /** The grants that would cure it. Empty where asking again would only pester the operator. */
  needs: string[];
}

/** Keeps an execution's record up to date with the hosts that it reached for. */
export class ContactLog {
  private readonly refusals = new Map<string, Refusal>();
  private readonly failures = new Map<string, string>();
  private readonly unanswered = new Set<string>();
  /** By kind. */
  private readonly hints = new Map<string, Hint>();

  constructor(private readonly live: LiveExecution) {}

  allowed(host: string): void {
    this.list(host, true);
  }

  refused(host: string, refusal: Refusal): void {
    this.list(host, false);
    if (this.refusals.has(host) || this.refusals.size >= MAX_HINTED_HOSTS) return;
    this.refusals.set(host, refusal);
    this.setHint(PROXY_HINT_KINDS.refused, this.explainRefusals());
  }

  /** A granted host could not be reached. */
  failed(host: string, reason: string): void {
    if (this.failures.has(host) || this.failures.size >= MAX_HINTED_HOSTS) return;
    this.failures.set(host, reason);
    const kind = PROXY_HINT_KINDS.failed;
    this.setHint(kind, { kind, text: [...this.failures.values()].join(' ') });
  }

  /** Says that a host waits on a card, until `answer` comes. Where the command `ended` first, that stays. */
  async awaiting<Answer>(
    host: string,
    answer: Promise<Answer>,
    ended: AbortSignal,
  ): Promise<Answer> {
    this.unanswered.add(host);
    this.setHint(PROXY_HINT_KINDS.waiting, this.explainWaiting());
    const given = await answer;
    if (ended.aborted) return given;
    this.unanswered.delete(host);
    this.setHint(PROXY_HINT_KINDS.waiting, this.explainWaiting());
    return given;
  }

  /** Refusals have room of their own, so that a flood of them cannot hide a real contact. */
  private list(host: string, allowed: boolean): void {
    const hosts = this.live.record.hosts ?? [];
    const alike = hosts.filter((entry) => entry.allowed === allowed);
    if (alike.length >= MAX_LISTED_HOSTS || alike.some((entry) => entry.host === host)) return;
    this.live.amend({ hosts: [...hosts, { host, allowed }] });
  }

  /** Replaces this log's hint of that kind. With none, it only removes it. */
  private setHint(kind: string, hint: Hint | undefined): void {
    const hints = this.live.record.hints.filter((other) => other !== this.hints.get(kind));
    if (hint !== undefined) {
      this.hints.set(kind, hint);
      hints.push(hint);
    }
    this.live.amend({ hints });
  }

  private explainRefusals(): Hint {
    const refusals = [...this.refusals.values()];
    const reasons = refusals.map(({ reason }) => reason).join(' ');
    const needs = refusals.flatMap((refusal) => refusal.needs);
    const advice =
      needs.length === 0 ? 'Do not try to reach it another way.' : this.requestFor(needs);
    return makeHint(PROXY_HINT_KINDS.refused, reasons, advice);
  }

  /** It stays on the record of a command that ends first, so it must hold then too. */
  private explainWaiting(): Hint | undefined {
    const hosts = [...this.unanswered];
    if (hosts.length === 0) return undefined;
    return makeHint(
      PROXY_HINT_KINDS.waiting,
      `The operator was asked about ${hosts.join(', ')}, and has not answered.`,
      `While the command runs, its connection waits for that, so leave it running. Once it has ended, the card is gone. ${this.requestFor(hosts)}`,
    );
  }

  private requestFor(needs: string[]): string {
    const { network } = this.live.authority.grants;
    const held = Array.isArray(network) ? network : [];
    return grantRequest({ network: [...new Set([...held, ...needs])] });
  }
}
