import { summarizeEntry } from '@shared/display/inbox-entries';
import { Notification } from 'electron';
import type { MainWindow } from './main-window';
import { cardNotificationText } from './notification-text';
import type { WaitingCard } from './overview';

/** Notifications that arrive closer together than this would only bury each other. */
const QUIET_MS = 2000;

function keyOf({ host, card }: WaitingCard): string {
  return `${host}/${card.id}`;
}

/** Tells an operator who is looking elsewhere, once, that something waits in the inbox. */
export class CardNotifier {
  private waiting: WaitingCard[] = [];
  /** The open cards that the operator was told of, each with its notification if it had one. */
  private readonly announced = new Map<string, Notification | undefined>();
  private isQuiet = false;

  constructor(private readonly window: MainWindow) {}

  update(waiting: WaitingCard[]): void {
    this.waiting = waiting;
    this.withdrawAnswered();
    if (!this.isQuiet) this.announceNew();
  }

  private withdrawAnswered(): void {
    const open = new Set(this.waiting.map(keyOf));
    for (const [key, notification] of this.announced) {
      if (open.has(key)) continue;
      this.announced.delete(key);
      const isShared = [...this.announced.values()].includes(notification);
      if (!isShared) notification?.close();
    }
  }

  private announceNew(): void {
    const fresh = this.waiting.filter((waiting) => !this.announced.has(keyOf(waiting)));
    const [oldest] = fresh;
    if (oldest === undefined) return;
    const notification = this.window.isFocused ? undefined : this.notify(oldest, fresh.length - 1);
    for (const waiting of fresh) this.announced.set(keyOf(waiting), notification);
  }

  private notify(waiting: WaitingCard, others: number): Notification {
    const { title, body } = cardNotificationText(waiting, process.platform);
    const notification = new Notification({
      title: others > 0 ? `${title}, and ${others} more` : title,
      body,
      silent: !summarizeEntry(waiting.card).blocks,
    });
    notification.on('click', () =>
      this.window.show({ type: 'card', host: waiting.host, id: waiting.card.id }),
    );
    // macOS refuses the notifications of an app that is not signed.
    notification.on('failed', () => this.window.askForAttention());
    notification.show();
    this.isQuiet = true;
    setTimeout(() => {
      this.isQuiet = false;
      this.announceNew();
    }, QUIET_MS);
    return notification;
  }
}
