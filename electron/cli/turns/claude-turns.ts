import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT_OWNER } from '@shared/session';
import { CLAUDE_TOOLS, type ClaudeEvent, claudeEventSchema } from './claude-hooks';
import { decisionOf, PLAN_TOOL, promptOf, QUESTION_TOOL } from './claude-prompts';
import { type ClaudeStatus, ClaudeStatusFile } from './claude-status';
import { promptDecision, promptReport, toolDecision } from './hook-answers';
import { RecordedTurn, type RecordReader } from './recorded-turn';
import { asInput, textOf, useOf } from './tool-input';
import type { HookEvent, TurnFollower } from './turn-follower';
import type { TurnLink } from './turn-link';

const INTERRUPTION = '[Request interrupted by user';
/** Claude Code writes its record in batches, and the last request's tokens are in the last one. */
const RECORD_DELAY_MS = 150;
/** A status must last this long: the next dialog, or the hook of a failed turn, may be on its way. */
const STEADY_MS = { busy: 500, idle: 2000 };
const WAITING_NOTIFICATIONS = ['permission_prompt', 'elicitation_dialog'];

/** No hook tells of tokens, or of a turn that its user interrupts. */
const readRecord: RecordReader = (line, tokens) => {
  const { id, usage, content } = asInput(line.message);
  if (line.type === 'assistant') {
    const used = asInput(usage);
    const input = [
      used.input_tokens,
      used.cache_read_input_tokens,
      used.cache_creation_input_tokens,
    ];
    tokens.note(id, input, [used.output_tokens]);
  }
  if (line.type !== 'user' || line.isSidechain === true || !Array.isArray(content))
    return undefined;
  const isInterrupted = content.some((part) => textOf(asInput(part).text).startsWith(INTERRUPTION));
  return isInterrupted ? { ending: 'interrupted' } : undefined;
};

/** A prompt's event has no id of its call, so it is known by what the call's other events repeat. */
function fingerprint(owner: string, { tool_name, tool_input }: ClaudeEvent): string {
  const isRewritten = tool_name === QUESTION_TOOL || tool_name === PLAN_TOOL;
  return hash('sha1', JSON.stringify([owner, tool_name, isRewritten || tool_input]));
}

/** Follows one conversation of Claude Code through its hooks, and its status for what they miss. */
export class ClaudeTurns implements TurnFollower {
  private readonly turn: RecordedTurn;
  /** The ids under which the supervisor knows calls, by their fingerprints. */
  private readonly calls = new Map<string, string>();
  /** Each takes one of the terminal's prompts out of the inbox. */
  private readonly openPrompts = new Set<AbortController>();
  private readonly statusFile = new ClaudeStatusFile();
  private status: ClaudeStatus | undefined;
  private steadying: NodeJS.Timeout | undefined;
  /** Known from the first event of a launch. */
  private conversation: { id: string; recordPath: string } | undefined;
  private modeBeforePlan = 'default';

  constructor(private readonly link: TurnLink) {
    this.turn = new RecordedTurn(link, readRecord);
  }

  async answer({ owner, input, signal }: HookEvent): Promise<object | undefined> {
    const event = claudeEventSchema.parse(input);
    if (owner === ROOT_OWNER && ['default', 'acceptEdits'].includes(event.permission_mode)) {
      this.modeBeforePlan = event.permission_mode;
    }
    if (owner === ROOT_OWNER) this.meet(event);
    if (owner === ROOT_OWNER) await this.joinTurn(event);
    if (event.hook_event_name === 'PreToolUse') return this.gate(owner, event, signal);
    if (event.hook_event_name === 'PermissionRequest') return this.ask(owner, event, signal);
    await this.report(owner, event);
    return undefined;
  }

  private meet({ session_id, transcript_path }: ClaudeEvent): void {
    if (transcript_path === '') return;
    if (this.conversation === undefined) {
      this.status = this.statusFile.read();
      this.statusFile.onChange(() => this.followStatus());
    }
    this.conversation = { id: session_id, recordPath: transcript_path };
  }

  /** No hook tells of a Yes in the terminal, a typed `!` command, or an early interrupt. */
  private followStatus(): void {
    const [before, now] = [this.status, this.statusFile.read()];
    if (now === undefined) return;
    this.status = now;
    if (before === undefined || now.sessionId !== this.conversation?.id) return;
    const isPrompted = now.status === 'busy' && now.promptedAt > this.turn.promptedAt;
    if (isPrompted && !this.turn.isOpen) void this.beginUnannounced(this.conversation.recordPath);
    if (now.status === before.status) return;
    clearTimeout(this.steadying);
    if (now.status !== 'busy' && now.status !== 'idle') return;
    const answered = before.status === 'waiting' ? [...this.openPrompts] : [];
    this.steadying = setTimeout(() => {
      for (const prompt of answered) prompt.abort();
      if (now.status === 'idle' && this.turn.isOpen) void this.turn.end('interrupted');
    }, STEADY_MS[now.status]).unref();
  }

  private beginUnannounced(recordPath: string): Promise<void> {
    this.turn.begin(recordPath);
    return this.link.report(ROOT_OWNER, { kind: 'prompt' });
  }

  /** A call outside any turn begins one, as where a typed `!` command opens the conversation. */
  private async joinTurn({ hook_event_name, transcript_path }: ClaudeEvent): Promise<void> {
    const isStep = hook_event_name === 'PreToolUse' || hook_event_name === 'PermissionRequest';
    // A permanent set-up names no record, and would not tell of the turn's end.
    if (!isStep || this.turn.isOpen || transcript_path === '') return;
    await this.beginUnannounced(transcript_path);
  }

  private async report(owner: string, event: ClaudeEvent): Promise<void> {
    switch (event.hook_event_name) {
      case 'UserPromptSubmit':
        if (!this.turn.isOpen) this.calls.clear();
        // The status may still say `idle`, of the turn before.
        clearTimeout(this.steadying);
        this.turn.begin(event.transcript_path);
        return this.link.report(owner, promptReport(event.prompt));
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return this.endCall(owner, event);
      case 'Notification':
        return this.notify(owner, event);
      case 'Stop':
        await sleep(RECORD_DELAY_MS);
        return this.turn.end('finished', event.last_assistant_message);
      case 'StopFailure':
        return this.turn.end('failed', event.last_assistant_message || event.error);
      case 'SessionEnd':
        if (this.turn.isOpen) await this.turn.end('interrupted');
    }
  }

  private async gate(
    owner: string,
    event: ClaudeEvent,
    signal: AbortSignal,
  ): Promise<object | undefined> {
    const { tool_name: tool, tool_input: input, tool_use_id: call_id, cwd } = event;
    const use = useOf(CLAUDE_TOOLS, { tool, input, cwd });
    if (use === undefined) return undefined;
    const answer = await this.link.gate(owner, { call_id, tool, use }, signal);
    if (answer.verdict === 'deny') return toolDecision('deny', answer.reason);
    this.calls.set(fingerprint(owner, event), call_id);
    // An allow skips Claude Code's own checks, so only the operator's word becomes one.
    return answer.verdict === 'allow' ? toolDecision('allow', 'Allowed in Watchdeck.') : undefined;
  }

  private async ask(
    owner: string,
    event: ClaudeEvent,
    signal: AbortSignal,
  ): Promise<object | undefined> {
    const key = fingerprint(owner, event);
    const callId = this.calls.get(key) ?? key;
    this.calls.set(key, callId);
    const open = new AbortController();
    this.openPrompts.add(open);
    const over = AbortSignal.any([signal, open.signal]);
    const answer = await this.link.ask(owner, promptOf(event, callId), over);
    this.openPrompts.delete(open);
    return answer ? promptDecision(decisionOf(event, answer, this.modeBeforePlan)) : undefined;
  }

  private async endCall(owner: string, event: ClaudeEvent): Promise<void> {
    const key = fingerprint(owner, event);
    const isGated = Object.hasOwn(CLAUDE_TOOLS, event.tool_name);
    const call_id = isGated ? event.tool_use_id : this.calls.get(key);
    this.calls.delete(key);
    if (call_id === undefined) return;
    await this.link.report(owner, { kind: 'tool_end', call_id, error: event.error || undefined });
  }

  private async notify(owner: string, { notification_type, message }: ClaudeEvent): Promise<void> {
    if (!this.turn.isOpen) return;
    // An interrupt before the model's first word leaves no trace in the record.
    if (notification_type === 'idle_prompt') await this.turn.end('interrupted');
    if (WAITING_NOTIFICATIONS.includes(notification_type) && this.openPrompts.size === 0) {
      await this.link.report(owner, { kind: 'waiting', text: message });
    }
  }
}
