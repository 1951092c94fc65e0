import { describeItem } from '@shared/display/item-kinds';
import { formatCount } from '@shared/display/quantities';
import { WatchdeckError } from '@shared/errors';
import type { InboxItem, InboxItemDraft, ItemResponse } from '@shared/inbox';
import { InboxItemStore } from '../../base/history/inbox-item-store';
import { Emitter } from '../../base/runtime/emitter';
import { unusedId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';

/** One more than a card's id has, so that an id never names both. */
const ID_LENGTH = 7;

type Kind = InboxItem['kind'];
type ItemOf<Name extends Kind> = Extract<InboxItem, { kind: Name }>;

/** Carries out the operator's response. If it throws or rejects, the item stays. */
export type Responder<Item = InboxItem> = (response: ItemResponse, item: Item) => unknown;

/** All that waits for the operator besides cards. Each item is answered once. */
export class InboxItems {
  /** Gives an item that was posted, changed or closed. */
  readonly changed = new Emitter<InboxItem>();
  private readonly store: InboxItemStore;
  private readonly items = new Map<string, InboxItem>();
  /** The items that end with this process, each with its own responder. */
  private readonly transient = new Map<string, Responder>();
  private readonly responders = new Map<Kind, Responder>();
  private readonly responding = new Set<string>();

  constructor(private readonly services: Pick<Services, 'bus' | 'clock' | 'database'>) {
    this.store = new InboxItemStore(services.database);
    for (const item of this.store.list()) this.items.set(item.id, item);
  }

  /** Oldest first. */
  list(): InboxItem[] {
    return [...this.items.values()];
  }

  has(id: string): boolean {
    return this.items.has(id);
  }

  /** For something that waits in this process, such as a client's prompt. Gives its id. */
  post(draft: InboxItemDraft, responder: Responder = () => {}): string {
    const item = this.create(draft);
    this.transient.set(item.id, responder);
    this.put(item);
    return item.id;
  }

  /** For an item that outlives a restart. `respondTo` says what a response to its kind does. */
  postLasting(draft: InboxItemDraft): string {
    const item = this.create(draft);
    this.put(item);
    return item.id;
  }

  respondTo<Name extends Kind>(kind: Name, responder: Responder<ItemOf<Name>>): void {
    this.responders.set(kind, responder as Responder);
  }

  /** Changes an open item, which keeps its place. */
  update(item: InboxItem): void {
    if (this.has(item.id)) this.put(item);
  }

  /** For an item that was answered elsewhere, or no longer matters. */
  close(id: string): void {
    const item = this.items.get(id);
    if (item === undefined) return;
    const { database, bus } = this.services;
    this.items.delete(id);
    if (!this.transient.delete(id)) database.attempt(() => this.store.remove(id));
    bus.publish({ type: 'item_closed', id });
    this.changed.emit(item);
  }

  async respond(id: string, response: ItemResponse): Promise<void> {
    const item = this.items.get(id);
    if (item === undefined || this.responding.has(id)) {
      const message = `There is no open item ${id}. It may have been answered; \`watchdeck inbox\` lists the open ones.`;
      throw new WatchdeckError('unknown_item', message);
    }
    checkResponse(item, response);
    this.responding.add(id);
    try {
      await (this.transient.get(id) ?? this.responders.get(item.kind))?.(response, item);
      this.close(id);
    } finally {
      this.responding.delete(id);
    }
  }

  private create(draft: InboxItemDraft): InboxItem {
    const id = unusedId(ID_LENGTH, (taken) => this.has(taken));
    return { id, ...draft, created_at: this.services.clock.now() };
  }

  private put(item: InboxItem): void {
    const { database, bus } = this.services;
    this.items.set(item.id, item);
    // On a full disk the operator still sees it, until the next restart.
    if (!this.transient.has(item.id)) database.attempt(() => this.store.save(item));
    bus.publish({ type: 'item', item });
    this.changed.emit(item);
  }
}

function checkResponse(item: InboxItem, response: ItemResponse): void {
  const { responses } = describeItem(item);
  if (responses[response.verb] === undefined) {
    const choices = Object.entries(responses).map(([verb, label]) => `${verb} (${label})`);
    const message = `Item ${item.id} does not take "${response.verb}". It takes ${choices.join(' or ')}.`;
    throw new WatchdeckError('invalid_response', message);
  }
  const wanted = item.kind === 'question' ? item.questions.length : 1;
  if (response.verb === 'answer' && response.answers.length !== wanted) {
    const message = `Item ${item.id} takes ${formatCount(wanted, 'answer')}. Put quotes around each.`;
    throw new WatchdeckError('invalid_response', message);
  }
}
