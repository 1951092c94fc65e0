import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_RESULT_BYTES } from '@shared/limits';
import type { Notice } from '@shared/notice';
import { tellsOfEnding } from '@shared/notice';
import { parentOwner, ROOT_OWNER } from '@shared/session';
import { type NoticeDraft, NoticeStore, type StoredNotice } from '../../base/history/notice-store';
import { clipText } from '../../base/output/text-boundaries';
import { type Caller, isSameCaller } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { type WaitBounds, waitUntil } from '../../base/runtime/wait-until';
import type { Services } from '../../base/services';
import type { Transcript } from '../sessions/transcript';

/** Leaves room for the result of a `Wait`, so that no notice can block the mail behind it. */
const MAX_NOTICE_BYTES = MAX_RESULT_BYTES - 1000;

/** Notices on their way to an agent. No other result carries them until this one is settled. */
export interface Lease {
  notices: Notice[];
  /** How many notices stay queued for lack of room. */
  surplus: number;
  /** The agent has them. */
  acknowledge(): void;
  /** They never arrived, and wait for the next result. */
  release(): void;
}

export interface LeaseOptions {
  /** Whether one more notice still fits the result. Mail keeps its order, so a no ends the lease. */
  fits(notice: Notice): boolean;
  holdBack(notice: Notice): boolean;
}

function toNotice({ wakes: _wakes, excerpt, ...notice }: StoredNotice): Notice {
  const text = excerpt === undefined ? notice.text : `${notice.text}\n${excerpt}`;
  return { ...notice, text: clipText(text, MAX_NOTICE_BYTES) };
}

/** Each agent's durable mail, delivered exactly once. */
export class Mailbox {
  /** An agent has new mail, or mail came back. */
  readonly changed = new Emitter<Caller>();
  readonly delivered = new Emitter<Notice>();
  private readonly store: NoticeStore;
  private readonly leased = new Set<number>();

  constructor(
    private readonly services: Services,
    private readonly transcript: Transcript,
  ) {
    this.store = new NoticeStore(services.database);
  }

  /**
   * Joins the caller's transaction, and gives the notice's id. A `key` that the session has seen
   * posts nothing.
   */
  post(to: Caller, given: NoticeDraft, key?: string): number | undefined {
    const draft = this.services.masker.maskValue(given);
    if (tellsOfEnding(draft.kind) && this.store.hasDeparted(to)) return this.forward(to, draft);
    const { database } = this.services;
    return database.transaction(() => {
      const id = this.store.insert(to, draft, key);
      if (id === undefined) return undefined;
      this.transcript.append(to, { kind: 'notice', notice: toNotice({ ...draft, id }) });
      database.afterCommit(() => this.changed.emit(to));
      return id;
    });
  }

  /** Oldest first, less what is on its way. */
  unread(to: Caller): StoredNotice[] {
    return this.store.unread(to).filter((notice) => !this.leased.has(notice.id));
  }

  hasWakingMail(to: Caller): boolean {
    return this.unread(to).some((notice) => notice.wakes);
  }

  /** True as soon as there is an unread notice that wakes. It delivers none. */
  async waitForWaking(to: Caller, bounds: WaitBounds): Promise<boolean> {
    const ownChanges = new Emitter();
    const stopListening = this.changed.on((other) => isSameCaller(to, other) && ownChanges.emit());
    const hasMail = (): boolean => this.hasWakingMail(to);
    const isOver = (): boolean =>
      bounds.signal?.aborted === true || bounds.clock.now() >= bounds.deadline;
    do {
      await waitUntil(hasMail, ownChanges, bounds);
      // Of several who wait, the first takes the mail in its turn, and the others wait on.
      await nextTurn();
    } while (!hasMail() && !isOver());
    stopListening();
    return !bounds.signal?.aborted && hasMail();
  }

  /** A sub-agent has left. Until it is back, the endings that it has not seen go to its parent. */
  depart(child: Caller): void {
    if (parentOwner(child.owner) === undefined) return;
    const { database, clock } = this.services;
    database.transaction(() => {
      this.store.setDeparted(child, true);
      for (const { id, ...draft } of this.unread(child)) {
        if (!draft.wakes || !tellsOfEnding(draft.kind)) continue;
        this.store.markDelivered(id, clock.now());
        this.forward(child, draft);
      }
    });
  }

  /** An agent that makes a call is there, and gets its own mail again. */
  rejoin(agent: Caller): void {
    if (this.store.hasDeparted(agent)) this.store.setDeparted(agent, false);
  }

  /** The agent has seen how an execution ended, so its mail need not wake it. */
  quiet(to: Caller, executionId: string, dropsExcerpt: boolean): void {
    this.store.quiet(to, executionId, dropsExcerpt);
  }

  lease(to: Caller, { fits, holdBack }: LeaseOptions): Lease {
    const notices: Notice[] = [];
    const due = this.unread(to).filter((notice) => !holdBack(notice));
    for (const stored of due) {
      const notice = toNotice(stored);
      if (!fits(notice)) break;
      notices.push(notice);
      this.leased.add(notice.id);
    }
    const end = (): void => {
      for (const notice of notices) this.leased.delete(notice.id);
    };
    return {
      notices,
      surplus: due.length - notices.length,
      acknowledge: () => {
        this.markDelivered(notices);
        end();
      },
      release: () => {
        end();
        if (notices.length === 0) return;
        this.services.database.attempt(() => this.store.hasDeparted(to) && this.depart(to));
        this.changed.emit(to);
      },
    };
  }

  private forward(child: Caller, draft: NoticeDraft): number | undefined {
    const parent = { ...child, owner: parentOwner(child.owner) ?? ROOT_OWNER };
    if (draft.forwarded_from !== undefined) return this.post(parent, draft);
    const text = `From your sub-agent ${child.owner}, which has left (its executions and artifacts are out of your reach): ${draft.text}`;
    return this.post(parent, { ...draft, text, forwarded_from: child.owner });
  }

  private markDelivered(notices: Notice[]): void {
    if (notices.length === 0) return;
    const { database, clock } = this.services;
    database.transaction(() => {
      for (const notice of notices) {
        this.store.markDelivered(notice.id, clock.now());
        this.delivered.emit(notice);
      }
    });
  }
}
