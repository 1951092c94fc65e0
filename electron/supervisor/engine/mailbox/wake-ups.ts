import { ROOT_OWNER } from '@shared/session';
import { NoticeStore, type StoredNotice } from '../../base/history/notice-store';
import type { Caller } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { waitUntil } from '../../base/runtime/wait-until';
import type { Services } from '../../base/services';
import type { Mailbox } from './mailbox';

/** An agent that has just made a call often makes another, and its mail rides on that. */
export const QUIET_AFTER_CALL_MS = 3000;
/** A woken agent reads all its mail, so a chatty monitor need not wake it again meanwhile. */
export const QUIET_AFTER_WAKE_UP_MS = 60_000;
const MAX_NAMED_NOTICES = 10;

interface Activity {
  calls: number;
  quietUntil: number;
}

interface Listener {
  name: string;
  sessionId: string;
}

/** Clients pass this on as if a person had said it, so it holds nothing that a command wrote. */
function wakeUpText(notices: StoredNotice[]): string {
  const names = notices
    .slice(0, MAX_NAMED_NOTICES)
    .map(({ id, kind, execution_id }) => `${id} (${[kind, execution_id].join(' ').trim()})`);
  if (notices.length > names.length) names.push(`${notices.length - names.length} more`);
  // A bridge of version 0.1.0 recognizes a wake-up by how this begins and ends.
  return `Watchdeck has notices for you: ${names.join(', ')}. Unless you have read them already, call Watchdeck's Wait with timeout_ms 0.`;
}

/** Says when an idle root agent should be woken: once for each notice, and without delivering it. */
export class WakeUps {
  /** Gives the id of a session whose agent was just woken, by a push or out of its `Wait`. */
  readonly woken = new Emitter<string>();
  private readonly store: NoticeStore;
  private readonly activities = new Map<string, Activity>();
  private readonly listeners = new Set<Listener>();
  /** Gives a session's id. */
  private readonly changed = new Emitter<string>();

  constructor(
    private readonly services: Services,
    private readonly mailbox: Mailbox,
  ) {
    this.store = new NoticeStore(services.database);
    mailbox.changed.on(({ sessionId }) => this.changed.emit(sessionId));
  }

  /** An agent in a call is not idle. Gives the function to call when that ends. */
  holdDuringCall({ sessionId, owner }: Caller): () => void {
    if (owner !== ROOT_OWNER) return () => {};
    const activity = this.activityOf(sessionId);
    activity.calls += 1;
    return () => {
      activity.calls -= 1;
      activity.quietUntil = this.services.clock.now() + QUIET_AFTER_CALL_MS;
      this.changed.emit(sessionId);
    };
  }

  /** The next wake-up's text, or undefined once a later listener has this name or this session. */
  async next(sessionId: string, name: string, signal: AbortSignal): Promise<string | undefined> {
    const { clock } = this.services;
    const listener = this.replaceListeners({ name, sessionId });
    const activity = this.activityOf(sessionId);
    try {
      while (this.listeners.has(listener) && !signal.aborted) {
        const isQuiet = clock.now() < activity.quietUntil;
        const notices = isQuiet || activity.calls > 0 ? [] : this.announce(sessionId);
        if (notices.length > 0) {
          activity.quietUntil = clock.now() + QUIET_AFTER_WAKE_UP_MS;
          this.woken.emit(sessionId);
          return wakeUpText(notices);
        }
        await this.nextChange(sessionId, isQuiet ? activity.quietUntil : Infinity, signal);
      }
      return undefined;
    } finally {
      this.listeners.delete(listener);
    }
  }

  private replaceListeners(listener: Listener): Listener {
    for (const earlier of this.listeners) {
      if (earlier.name !== listener.name && earlier.sessionId !== listener.sessionId) continue;
      this.listeners.delete(earlier);
      this.changed.emit(earlier.sessionId);
    }
    this.listeners.add(listener);
    return listener;
  }

  private announce(sessionId: string): StoredNotice[] {
    const unread = this.mailbox.unread({ sessionId, owner: ROOT_OWNER });
    return unread.filter((notice) => notice.wakes && this.store.markAnnounced(notice.id));
  }

  private async nextChange(id: string, deadline: number, signal: AbortSignal): Promise<void> {
    let hasChanged = false;
    const stopListening = this.changed.on((changedId) => {
      hasChanged ||= changedId === id;
    });
    const { clock } = this.services;
    await waitUntil(() => hasChanged, this.changed, { clock, deadline, signal });
    stopListening();
  }

  private activityOf(sessionId: string): Activity {
    const activity = this.activities.get(sessionId) ?? { calls: 0, quietUntil: 0 };
    this.activities.set(sessionId, activity);
    return activity;
  }
}
