import type { Notice } from '@shared/notice';
import { type NoticeDraft, NoticeStore, type StoredNotice } from '../history/notice-store';
import { Emitter } from '../runtime/emitter';
import type { Services } from '../runtime/services';
import type { Caller } from '../sessions/caller';
import type { Transcript } from '../sessions/transcript';

/** Notices on their way to an agent. No other result carries them until this one is settled. */
export interface Lease {
  notices: Notice[];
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
  return excerpt === undefined ? notice : { ...notice, text: `${notice.text}\n${excerpt}` };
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

  /** Joins the caller's transaction. A `key` that the session has seen posts nothing. */
  post(to: Caller, draft: NoticeDraft, key?: string): void {
    const { database } = this.services;
    database.transaction(() => {
      const id = this.store.insert(to, draft, key);
      if (id === undefined) return;
      this.transcript.append(to, { kind: 'notice', notice: toNotice({ ...draft, id }) });
      database.afterCommit(() => this.changed.emit(to));
    });
  }

  /** Oldest first, less what is on its way. */
  unread(to: Caller): StoredNotice[] {
    return this.store.unread(to).filter((notice) => !this.leased.has(notice.id));
  }

  /** The agent has seen how an execution ended, so its mail need not wake it. */
  quiet(to: Caller, executionId: string): void {
    this.store.quiet(to, executionId);
  }

  lease(to: Caller, { fits, holdBack }: LeaseOptions): Lease {
    const notices: Notice[] = [];
    for (const notice of this.unread(to).map(toNotice)) {
      if (holdBack(notice)) continue;
      if (!fits(notice)) break;
      notices.push(notice);
      this.leased.add(notice.id);
    }
    const end = (): void => {
      for (const notice of notices) this.leased.delete(notice.id);
    };
    return {
      notices,
      acknowledge: () => {
        this.markDelivered(notices);
        end();
      },
      release: () => {
        end();
        if (notices.length > 0) this.changed.emit(to);
      },
    };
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
