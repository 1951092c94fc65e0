import type { Hint } from '@shared/execution';
import type { LiveExecution } from '../executions/live-execution';
import { grantRequest } from '../sandbox/hints';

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
  private hint: Hint | undefined;

  constructor(private readonly live: LiveExecution) {}

  allowed(host: string): void {
    this.list(host, true);
  }

  refused(host: string, refusal: Refusal): void {
    this.list(host, false);
    if (this.refusals.has(host) || this.refusals.size >= MAX_HINTED_HOSTS) return;
    this.refusals.set(host, refusal);
    this.updateHint();
  }

  /** A granted host could not be reached. */
  failed(host: string, reason: string): void {
    if (this.failures.has(host) || this.failures.size >= MAX_HINTED_HOSTS) return;
    this.failures.set(host, reason);
    this.updateHint();
  }

  /** Refusals have room of their own, so that a flood of them cannot hide a real contact. */
  private list(host: string, allowed: boolean): void {
    const hosts = this.live.record.hosts ?? [];
    const alike = hosts.filter((entry) => entry.allowed === allowed);
    if (alike.length >= MAX_LISTED_HOSTS || alike.some((entry) => entry.host === host)) return;
    this.live.amend({ hosts: [...hosts, { host, allowed }] });
  }

  private updateHint(): void {
    const others = this.live.record.hints.filter((hint) => hint !== this.hint);
    const sentences = [...this.failures.values()];
    if (this.refusals.size > 0) sentences.push(this.explainRefusals());
    this.hint = { kind: 'network', text: sentences.join(' ') };
    this.live.amend({ hints: [...others, this.hint] });
  }

  private explainRefusals(): string {
    const refusals = [...this.refusals.values()];
    const reasons = refusals.map(({ reason }) => reason).join(' ');
    const needs = refusals.flatMap((refusal) => refusal.needs);
    if (needs.length === 0) return `${reasons} Do not try to reach it another way.`;
    const { network } = this.live.record.sandbox;
    const held = Array.isArray(network) ? network : [];
    return `${reasons} ${grantRequest({ network: [...new Set([...held, ...needs])] })}`;
  }
}
