import type { CommandCard } from '@shared/approval';
import { isCommandCard } from '@shared/approval';
import { describeCard } from '@shared/display/card-kinds';
import { WatchdeckError } from '@shared/errors';
import type { InboxEntry, ItemResponse } from '@shared/inbox';
import type { Approvals } from '../engine/approvals/approvals';
import type { Denial } from '../engine/approvals/inbox';
import type { Approval } from '../engine/permissions/verdict';

/** Cards and other items, as the one inbox that the operator sees. */
export class InboxOperations {
  constructor(private readonly approvals: Approvals) {}

  /** Oldest first. */
  list(): InboxEntry[] {
    const { inbox, items } = this.approvals;
    const cards = inbox.list().map((card) => ({ ...card, text: describeCard(card).subject }));
    return [...cards, ...items.list()].sort((one, other) => one.created_at - other.created_at);
  }

  /** A card about git's settings or hooks is left out: a script that knows no diff would allow it unseen. */
  commandCards(): CommandCard[] {
    const cards = this.approvals.inbox.list().filter(isCommandCard);
    return cards.filter(({ kind }) => kind !== 'git_change');
  }

  async approve(approval: Approval): Promise<void> {
    const { inbox, items } = this.approvals;
    if (!items.has(approval.id)) return inbox.approve(approval);
    if (approval.scope !== 'once') {
      const message = `Item ${approval.id} cannot be remembered. Approve it once.`;
      throw new WatchdeckError('scope_not_offered', message);
    }
    return items.respond(approval.id, { verb: 'approve' });
  }

  async deny({ id, note }: Denial): Promise<void> {
    const { inbox, items } = this.approvals;
    if (!items.has(id)) return inbox.deny({ id, note });
    return items.respond(id, { verb: 'deny', note: note?.trim() || undefined });
  }

  async respond(id: string, response: ItemResponse): Promise<void> {
    const { inbox, items } = this.approvals;
    if (inbox.list().some((card) => card.id === id)) {
      throw new WatchdeckError('invalid_response', `${id} is a card. Approve it or deny it.`);
    }
    return items.respond(id, response);
  }
}
