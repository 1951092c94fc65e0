import type { InboxItemDraft } from '@shared/inbox';
import type { AgentReport, ClientPrompt, PromptAnswer } from '@shared/turn';
import type { Caller } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import { type AgentParts, bounded, keptText } from './parts';

type Shown = ClientPrompt | Extract<AgentReport, { kind: 'waiting' }>;

export interface OpenPrompt {
  caller: Caller;
  prompt: Shown;
  itemId: string;
  settle(answer: PromptAnswer | null): void;
}

function draftOf({ sessionId }: Caller, { call_id: _callId, ...prompt }: Shown): InboxItemDraft {
  const diff = 'diff' in prompt && prompt.diff ? { diff: bounded(prompt.diff) } : {};
  return { ...prompt, ...diff, session_id: sessionId, text: bounded(prompt.text) };
}

function wordsOf(answer: PromptAnswer): string {
  if (answer.verb === 'answer') return answer.answers.join('\n');
  if (answer.verb === 'approve') return 'Approved';
  return answer.note ? `Declined: ${answer.note}` : 'Declined';
}

/** The prompts that one session's client shows in its terminal, each mirrored by an inbox item. */
export class ClientPrompts {
  readonly changed = new Emitter();
  private readonly open = new Set<OpenPrompt>();

  constructor(private readonly parts: AgentParts) {}

  get isAsking(): boolean {
    return this.open.size > 0;
  }

  /** Whether a prompt is open that the inbox can answer. */
  get isAnswerable(): boolean {
    return [...this.open].some(({ prompt }) => prompt.kind !== 'waiting');
  }

  /** Gives the operator's answer, or null once the prompt has been settled some other way. */
  show(caller: Caller, prompt: Shown, signal?: AbortSignal): Promise<PromptAnswer | null> {
    if (signal?.aborted) return Promise.resolve(null);
    return new Promise((settle) => {
      const itemId = this.parts.approvals.items.post(draftOf(caller, prompt), (response) => {
        // A dismissed notice leaves the agent waiting, so its prompt stays open.
        if (response.verb !== 'dismiss') this.close(entry, response);
      });
      const entry = { caller, prompt, itemId, settle };
      this.open.add(entry);
      signal?.addEventListener('abort', () => this.close(entry, null), { once: true });
      this.changed.emit();
    });
  }

  withdraw(isOver: (open: OpenPrompt) => boolean): void {
    for (const entry of this.open) if (isOver(entry)) this.close(entry, null);
  }

  private close(entry: OpenPrompt, answer: PromptAnswer | null): void {
    if (!this.open.delete(entry)) return;
    const { approvals, services, transcript } = this.parts;
    const { caller, prompt } = entry;
    approvals.items.close(entry.itemId);
    if (prompt.kind === 'question' || prompt.kind === 'plan') {
      const text = keptText(services, prompt.text);
      const words = answer ? keptText(services, wordsOf(answer)) : undefined;
      const detail = { kind: 'asked', about: prompt.kind, text, answer: words } as const;
      services.database.attempt(() => transcript.append(caller, detail));
    }
    entry.settle(answer);
    this.changed.emit();
  }
}
