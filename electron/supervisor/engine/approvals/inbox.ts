import type { ParsedInputOf } from '@shared/api/operator-api';
import type { Card } from '@shared/approval';
import { WatchdeckError } from '@shared/errors';
import { Emitter } from '../../base/runtime/emitter';
import { unusedId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';
import type { Approval, CardDraft } from '../permissions/verdict';

const ID_LENGTH = 6;

export type Denial = ParsedInputOf<'approvals.deny'>;

export interface OpenQuestion {
  /** Closes the card. No answer follows. */
  withdraw(): void;
}

/** What the opener of a card does with its answer. */
export interface CardHandlers {
  /**
   * Checks an approval and gives back the way to carry it out, which is called once the card has
   * closed. If it throws, the card stays open.
   */
  prepareApproval(approval: Approval): () => void;
  onDenial(note: string | undefined): void;
}

/** The open cards of every session. Each is answered once. */
export class Inbox {
  /** Gives the id of a card that was answered or withdrawn. */
  readonly closed = new Emitter<string>();
  private readonly entries = new Map<string, { card: Card; handlers: CardHandlers }>();

  constructor(private readonly services: Pick<Services, 'bus' | 'clock'>) {}

  /** Oldest first. */
  list(): Card[] {
    return [...this.entries.values()].map((entry) => entry.card);
  }

  get(id: string): Card {
    return this.find(id).card;
  }

  open(draft: CardDraft, handlers: CardHandlers): OpenQuestion {
    const id = unusedId(ID_LENGTH, (taken) => this.entries.has(taken));
    const card: Card = { id, ...draft, created_at: this.services.clock.now() };
    this.entries.set(id, { card, handlers });
    this.services.bus.publish({ type: 'card', card });
    return { withdraw: () => this.close(id) };
  }

  approve(approval: Approval): void {
    const { card, handlers } = this.find(approval.id);
    const scopes = card.remember?.scopes ?? ['once'];
    if (approval.scope !== 'once' && !scopes.includes(approval.scope)) {
      throw new WatchdeckError(
        'scope_not_offered',
        `Card ${card.id} cannot be remembered for the ${approval.scope}. Approve it for: ${scopes.join(' or ')}.`,
      );
    }
    const carryOut = handlers.prepareApproval(approval);
    this.close(card.id);
    carryOut();
  }

  deny({ id, note }: Denial): void {
    const { handlers } = this.find(id);
    this.close(id);
    handlers.onDenial(note?.trim() || undefined);
  }

  private find(id: string): { card: Card; handlers: CardHandlers } {
    const entry = this.entries.get(id);
    if (entry !== undefined) return entry;
    throw new WatchdeckError(
      'unknown_card',
      `There is no open card ${id}. It may have been answered or withdrawn; \`watchdeck approvals\` lists the open ones.`,
    );
  }

  private close(id: string): void {
    if (!this.entries.delete(id)) return;
    this.services.bus.publish({ type: 'card_closed', id });
    this.closed.emit(id);
  }
}
