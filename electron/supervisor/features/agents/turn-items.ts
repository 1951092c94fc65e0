import type { Session } from '@shared/session';
import type { TurnEnding } from '@shared/turn';
import type { OperatorMessages } from './operator-messages';
import { type AgentParts, bounded } from './parts';

const NO_WORDS = 'Its turn has ended.';

export interface EndedTurn {
  id: string;
  ending: TurnEnding;
  message: string | undefined;
}

/** The inbox items that tell of a turn's end. */
export class TurnItems {
  constructor(
    private readonly parts: AgentParts,
    private readonly messages: OperatorMessages,
  ) {
    parts.approvals.items.respondTo('finished', async (response, { session_id }) => {
      if (response.verb !== 'answer' || session_id === undefined) return;
      await messages.send(session_id, response.answers.join('\n'));
    });
  }

  announce(session: Session, { id, ending, message }: EndedTurn): void {
    // A task's run tells of its own end.
    if (session.task !== undefined) return;
    const { approvals, services } = this.parts;
    const session_id = session.id;
    if (ending === 'failed') this.alert(session, id, `The agent's turn failed. ${message ?? ''}`);
    if (ending !== 'finished') return;
    this.clear(session_id);
    const isShown = services.config.current.keep_prompts && message?.trim();
    const text = isShown ? bounded(isShown) : NO_WORDS;
    const reply_note = this.messages.caveatFor(session);
    approvals.items.postLasting({ kind: 'finished', session_id, turn_id: id, text, reply_note });
  }

  alert({ id, task }: Session, turn_id: string, text: string): void {
    if (task !== undefined) return;
    const draft = { kind: 'alert', session_id: id, turn_id, text: bounded(text.trim()) } as const;
    this.parts.approvals.items.postLasting(draft);
  }

  /** How a reply travels changes as its client comes and goes. */
  refresh(session: Session): void {
    const { items } = this.parts.approvals;
    const reply_note = this.messages.caveatFor(session);
    for (const item of items.list()) {
      if (item.kind !== 'finished' || item.session_id !== session.id) continue;
      if (item.reply_note !== reply_note) items.update({ ...item, reply_note });
    }
  }

  forgetWordsOf(turnId: string): void {
    const { items } = this.parts.approvals;
    for (const item of items.list()) {
      if (item.kind === 'finished' && item.turn_id === turnId)
        items.update({ ...item, text: NO_WORDS });
    }
  }

  clear(sessionId: string): void {
    const { items } = this.parts.approvals;
    for (const item of items.list()) {
      const isOfTurn = item.kind === 'finished' || (item.kind === 'alert' && item.turn_id);
      if (isOfTurn && item.session_id === sessionId) items.close(item.id);
    }
  }
}
