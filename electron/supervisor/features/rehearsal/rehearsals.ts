import { REHEARSALS_TOPIC, type RehearsalState } from '@shared/api/rehearsals';
import { type Card, type CommandCard, isCommandCard } from '@shared/approval';
import { describeCard } from '@shared/display/card-kinds';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Rehearsal } from '@shared/rehearsal';
import type { Inbox } from '../../engine/approvals/inbox';
import type { Executions } from '../../engine/executions/executions';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';
import { tempFolderOf } from '../../engine/sandbox/session-folders';
import { type RehearsalParts, rehearse } from './rehearse';

/** Each can fill its space, which is memory. */
const MAX_RUNNING = 2;

interface Parts extends RehearsalParts {
  inbox: Inbox;
  executions: Executions;
}

interface Running {
  result: Promise<Rehearsal>;
  controller: AbortController;
}

/** The rehearsals of the open cards. They leave no record, so nothing of them reaches an agent. */
export class Rehearsals {
  private readonly running = new Map<string, Running>();
  private readonly outcomes = new Map<string, RehearsalState>();
  private readonly stopFollowing: () => void;

  constructor(private readonly parts: Parts) {
    this.stopFollowing = parts.inbox.closed.on((id) => this.forget(id));
  }

  stateOf(cardId: string): RehearsalState {
    const reason = this.obstacleTo(this.parts.inbox.get(cardId));
    if (reason !== undefined) return { state: 'unavailable', reason };
    if (this.running.has(cardId)) return { state: 'running' };
    return this.outcomes.get(cardId) ?? { state: 'ready' };
  }

  run(cardId: string): Promise<Rehearsal> {
    const card = this.parts.inbox.get(cardId);
    const obstacle = this.obstacleTo(card);
    if (obstacle !== undefined || !isCommandCard(card))
      throw new WatchdeckError(
        'rehearsal_unavailable',
        obstacle ?? 'Only a command can be rehearsed.',
      );
    return (this.running.get(cardId) ?? this.start(card)).result;
  }

  async dispose(): Promise<void> {
    this.stopFollowing();
    const results = [...this.running].map(([cardId, { result }]) => {
      this.forget(cardId);
      return result;
    });
    await Promise.allSettled(results);
  }

  private obstacleTo(card: Card): string | undefined {
    const { sandbox, services } = this.parts;
    const { noRehearsal } = describeCard(card);
    if (noRehearsal !== undefined || !isCommandCard(card)) return noRehearsal;
    if (isWithin(card.cwd, realPathOf(tempFolderOf(services.places, card.session_id)))) {
      return "It starts in the session's temp folder, which a rehearsal does not get.";
    }
    if (sandbox.throwawayBoundary === undefined) {
      return 'A rehearsal needs throwaway overlays, which only Linux has.';
    }
    const { available, problem, features } = sandbox.health;
    if (!available) return `A rehearsal needs the sandbox, which is unavailable. ${problem?.cause}`;
    return features.overlays
      ? undefined
      : 'A rehearsal needs throwaway overlays, which take Linux 6.6 or later.';
  }

  private start(card: CommandCard): Running {
    if (this.running.size >= MAX_RUNNING) {
      const message = `${MAX_RUNNING} rehearsals are running, which is the limit. Try again when one has ended.`;
      throw new WatchdeckError('too_many_rehearsals', message);
    }
    const controller = new AbortController();
    const running = { controller, result: this.carryOut(card, controller.signal) };
    this.running.set(card.id, running);
    this.announce();
    const settle = (outcome: RehearsalState): void => {
      this.running.delete(card.id);
      if (!controller.signal.aborted) this.outcomes.set(card.id, outcome);
      this.announce();
    };
    running.result.then(
      (rehearsal) => settle({ state: 'done', rehearsal }),
      (error: unknown) => settle({ state: 'failed', reason: messageOf(error) }),
    );
    return running;
  }

  private async carryOut(card: CommandCard, signal: AbortSignal): Promise<Rehearsal> {
    const { program } = this.parts.executions.requestOf(card.execution_id);
    return rehearse(card, program, signal, this.parts);
  }

  private forget(cardId: string): void {
    this.outcomes.delete(cardId);
    const message = `Card ${cardId} has closed, so its rehearsal was stopped.`;
    this.running.get(cardId)?.controller.abort(new WatchdeckError('unknown_card', message));
  }

  private announce(): void {
    this.parts.services.bus.publish({ type: 'changed', topic: REHEARSALS_TOPIC });
  }
}
