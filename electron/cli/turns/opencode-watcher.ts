import type { GateAnswer, PromptAnswer, TurnEnding } from '@shared/turn';
import type { Argv } from '../clients/adapter';
import { callHook, callHookNow } from './hook-process';
import { promptOf, replyOf, type ServerPost } from './opencode-prompts';
import type { PluginRequest } from './opencode-turns';
import { TokenCount } from './token-count';
import {
  asInput,
  fetching,
  patching,
  reading,
  replacing,
  searching,
  type ToolInput,
  type ToolReaders,
  textOf,
  useOf,
} from './tool-input';

const TOOLS: ToolReaders = {
  read: (input) => reading(input.filePath),
  list: (input) => reading(input.path),
  glob: (input) => reading(input.path),
  grep: (input) => searching(input.path, input.pattern),
  write: (input) => replacing(input.filePath, '', input.content),
  edit: (input) => replacing(input.filePath, input.oldString, input.newString),
  apply_patch: (input) => patching(input.patchText),
  webfetch: (input) => fetching(input.url),
  websearch: (input) => fetching(input.query),
};

const UNCHECKED = 'Watchdeck could not check this call, so it did not run.';

/** What opencode gives a plugin. Only its client's private `_client` reaches every route. */
export interface PluginContext {
  directory: string;
  client: { _client: { post(request: ServerPost): Promise<unknown> } };
}

/** The conversation that a prompt went to, with the choices that a reply must keep. */
export interface ChatMessage {
  sessionID: string;
  agent?: string;
  model?: object;
}

export interface ToolCall {
  sessionID: string;
  tool: string;
  callID: string;
}

/** Runs inside opencode, and tells Watchdeck of its turns, file tools and prompts. */
export class OpencodeWatcher {
  private readonly subAgents = new Set<unknown>();
  /** The conversations that are in a turn. Several at once share one session, and one turn. */
  private readonly prompted = new Map<unknown, ChatMessage>();
  /** Prompted, and not yet at work. A failed turn says twice that it is idle, and may do so this late. */
  private readonly starting = new Set<unknown>();
  private readonly gated = new Set<unknown>();
  private readonly openPrompts = new Map<unknown, AbortController>();
  private readonly tokens = new TokenCount();
  private end: { ending: TurnEnding; message?: string } = { ending: 'finished' };
  private awaitingReply: AbortController | undefined;

  constructor(
    private readonly context: PluginContext,
    private readonly hook: Argv,
  ) {}

  async prompt(message: ChatMessage, parts: ToolInput[]): Promise<void> {
    const { sessionID } = message;
    if (this.subAgents.has(sessionID)) return;
    this.awaitingReply?.abort();
    // A call does not name its conversation, so one that runs alongside another shares its session.
    const shares_session = [...this.prompted.keys()].some((other) => other !== sessionID);
    if (!this.prompted.has(sessionID)) this.starting.add(sessionID);
    this.prompted.set(sessionID, message);
    this.end = { ending: 'finished' };
    const typed = parts.filter((part) => part.type === 'text' && !part.synthetic);
    const text = typed.map((part) => textOf(part.text)).join('\n') || undefined;
    await callHook(this.hook, {
      session_id: sessionID,
      shares_session,
      report: { kind: 'prompt', text },
    });
  }

  /** Throws to refuse the call. */
  async beforeTool({ tool, callID }: ToolCall, input: unknown): Promise<void> {
    const use = useOf(TOOLS, { tool, input, cwd: this.context.directory });
    if (use === undefined) return;
    const answer = await this.request<GateAnswer>({ call: { call_id: callID, tool, use } });
    if (answer === undefined && use.kind !== 'fetch') throw new Error(UNCHECKED);
    if (answer?.verdict === 'deny') throw new Error(answer.reason);
    this.gated.add(callID);
  }

  async afterTool(callId: string, error?: string): Promise<void> {
    if (!this.gated.delete(callId)) return;
    await this.request({ report: { kind: 'tool_end', call_id: callId, error } });
  }

  said(sessionId: string, text: string): void {
    if (this.prompted.has(sessionId) && this.end.ending === 'finished') this.end.message = text;
  }

  follow(type: string, properties: ToolInput): void {
    const info = asInput(properties.info);
    if (type === 'session.created' && info.parentID) this.subAgents.add(info.id);
    if (type === 'message.updated') this.count(info);
    if (type === 'message.part.updated') this.noteFailure(asInput(properties.part));
    if (type === 'permission.asked' || type === 'question.asked') void this.ask(type, properties);
    if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
      this.openPrompts.get(properties.requestID)?.abort();
    }
    if (type === 'session.error' && this.prompted.has(properties.sessionID)) {
      const { name, data } = asInput(properties.error);
      const failure = { ending: 'failed', message: textOf(asInput(data).message) } as const;
      this.end = name === 'MessageAbortedError' ? { ending: 'interrupted' } : failure;
    }
    const isBusy = type === 'session.status' && asInput(properties.status).type === 'busy';
    if (isBusy || type === 'session.error') this.starting.delete(properties.sessionID);
    if (type === 'session.idle' && !this.starting.has(properties.sessionID)) {
      this.finish(properties.sessionID);
    }
  }

  private request<Answer>(
    request: PluginRequest,
    signal?: AbortSignal,
  ): Promise<Answer | undefined> {
    return callHook(this.hook, request, signal);
  }

  /** Where the terminal has answered first, opencode refuses this, and nothing is left to do. */
  private async post(request: ServerPost): Promise<void> {
    await this.context.client._client.post(request).catch(() => {});
  }

  private count({ id, tokens }: ToolInput): void {
    if (!tokens) return;
    const { input, output, reasoning, cache } = asInput(tokens);
    this.tokens.note(id, [input, asInput(cache).read, asInput(cache).write], [output, reasoning]);
  }

  /** A call that fails, or that its user rejects, has no `tool.execute.after`. */
  private noteFailure({ callID, state }: ToolInput): void {
    const { status, error } = asInput(state);
    if (status === 'error') void this.afterTool(textOf(callID), textOf(error));
  }

  private async ask(type: string, asked: ToolInput): Promise<void> {
    const id = textOf(asked.id);
    const answered = new AbortController();
    this.openPrompts.set(id, answered);
    const prompt = promptOf(type, asked);
    const answer = await this.request<PromptAnswer>({ prompt }, answered.signal);
    this.openPrompts.delete(id);
    if (answer) await this.post(replyOf(id, prompt, answer));
  }

  private finish(sessionId: unknown): void {
    const message = this.prompted.get(sessionId);
    this.prompted.delete(sessionId);
    if (message === undefined || this.prompted.size > 0) return;
    for (const prompt of this.openPrompts.values()) prompt.abort();
    callHookNow(this.hook, {
      report: { kind: 'turn_end', ...this.end, tokens: this.tokens.take() },
    });
    void this.relayReply(message);
  }

  private async relayReply({ sessionID, agent, model }: ChatMessage): Promise<void> {
    this.awaitingReply = new AbortController();
    const { signal } = this.awaitingReply;
    const reply = await this.request<{ text?: string }>({ awaits_message: true }, signal);
    if (!reply?.text) return;
    const body = { agent, model, parts: [{ type: 'text', text: reply.text }] };
    await this.post({ url: `/session/${sessionID}/prompt_async`, body });
  }
}
