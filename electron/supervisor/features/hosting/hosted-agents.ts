import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { OutputOf, ParsedInputOf } from '@shared/api/operator-api';
import type { ClientName } from '@shared/clients';
import { CLIENT_NAMES, CLIENTS } from '@shared/clients';
import { messageOf, WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { ROOT_OWNER } from '@shared/session';
import { expandHome } from '../../base/config/fields';
import type { SessionKeyStore } from '../../base/history/session-key-store';
import { findOnPath } from '../../base/runtime/find-program';
import { randomId } from '../../base/runtime/ids';
import { bashProgram } from '../../engine/executions/bash-program';
import { describeState } from '../../engine/executions/state-wording';
import { findRepository } from '../../engine/sandbox/git-repository';
import type { Environment } from '../../engine/sessions/environment';
import { realWorkspace } from '../../engine/sessions/sessions';
import type { Transcript } from '../../engine/sessions/transcript';
import { refuseUnansweredChanges, type SettingsReader } from '../protected-changes/unanswered';
import type { NewWorktree, Worktrees } from '../worktrees/worktrees';
import type { ClientTerminal } from './client-terminal';
import type { HostingParts } from './hosted-agent';
import { HostedAgent } from './hosted-agent';
import { TERMINAL_UIS } from './terminal-uis';

type StartRequest = ParsedInputOf<'agents.start'>;

export interface HostedAgentsParts extends HostingParts {
  worktrees: Worktrees;
  transcript: Transcript;
  keys: SessionKeyStore;
  closeSession(id: string): Promise<unknown>;
}

const MAX_BRANCH_WORDS = 4;

/** Such as `round-partial-refunds-k3f`. */
function branchFor({ prompt = '', client }: StartRequest): string {
  const words = prompt
    .toLowerCase()
    .match(/[a-z\d]{1,20}/g)
    ?.slice(0, MAX_BRANCH_WORDS);
  return [...(words ?? [client]), randomId(3)].join('-');
}

function startArgs(client: ClientName, prompt: string | undefined): string[] {
  return prompt === undefined ? [] : TERMINAL_UIS[client].promptArgs(prompt);
}

/** The agents that Watchdeck starts itself, each on a terminal that it holds. */
export class HostedAgents {
  private readonly agents = new Map<string, HostedAgent>();
  private readonly stopFollowing: () => void;

  constructor(private readonly parts: HostedAgentsParts) {
    const { sessions, services } = parts;
    for (const { id, hosting, closed_at } of sessions.recent()) {
      if (hosting === undefined || closed_at !== undefined) continue;
      // Its client ended with the supervisor that held its terminal.
      const agent = this.adopt(id);
      if (hosting.state !== 'stopped') agent.update({ state: 'stopped' });
      parts.agents.noteGone(id);
    }
    this.stopFollowing = services.bus.subscribe(({ event }) => {
      if (event.type === 'session') this.agents.get(event.session.id)?.checkReplies();
    });
  }

  installedClients(environment = this.parts.loginEnvironment): ClientName[] {
    return CLIENT_NAMES.filter((name) => findOnPath(name, environment) !== undefined);
  }

  /** Where it fails, it leaves no session, worktree or branch behind. */
  async start(request: StartRequest): Promise<OutputOf<'agents.start'>> {
    const { sessions, worktrees } = this.parts;
    const {
      client,
      prompt,
      set_up,
      mode,
      tier,
      environment,
      confine = process.platform === 'linux',
    } = request;
    if (!this.installedClients(environment).includes(client)) {
      const message = `${CLIENTS[client].title} is not installed: there is no "${client}" on PATH.`;
      throw new WatchdeckError('client_missing', message);
    }
    const folder = realWorkspace(expandHome(request.workspace, this.parts.services.places.home));
    const accepted = request.accepted_changes;
    // Also for a new worktree, which gets whatever was committed in this folder.
    this.checkSettings({ client, workspace: folder, accepted });
    const worktree = await this.makeWorktree(folder, request);
    let sessionId: string | undefined;
    try {
      const workspace = worktree
        ? join(worktree.path, relative(findRepository(folder)?.root ?? folder, folder))
        : folder;
      const { id } = sessions.create({ workspace, mode, tier });
      sessionId = id;
      if (environment) sessions.setEnvironment(id, environment);
      sessions.update(id, { hosting: { client, confined: confine, state: 'setting_up' } });
      if (worktree) worktrees.keep(worktree, id);
      const agent = this.adopt(id, environment, accepted);
      // A set-up can take minutes and raise cards, so nobody waits for it here.
      if (set_up === undefined) await agent.run(startArgs(client, prompt));
      else this.runAfter(this.setUp(id, set_up), agent, prompt);
      return { session_id: id, workspace };
    } catch (error) {
      if (sessionId !== undefined) await this.discardSession(sessionId);
      if (worktree) await worktrees.discard(worktree);
      throw error;
    }
  }

  /** Starts the client again, in the conversation that it last held. */
  async resume(sessionId: string): Promise<void> {
    const agent = this.get(sessionId);
    const { client, state } = agent.hosting;
    if (state !== 'stopped')
      throw new WatchdeckError('already_running', `The agent of session ${sessionId} is running.`);
    const workspace = realWorkspace(this.parts.sessions.get(sessionId).workspace);
    this.checkSettings({ client, workspace, accepted: agent.acceptedChanges });
    // A client saves no conversation before its first prompt.
    const conversation =
      this.parts.transcript.hasCalls(sessionId) &&
      this.parts.keys.latestWithPrefix(sessionId, `${client}:`);
    await agent.run(conversation ? TERMINAL_UIS[client].resumeArgs(conversation) : []);
  }

  get(sessionId: string): HostedAgent {
    this.parts.sessions.getOpen(sessionId);
    const agent = this.agents.get(sessionId);
    if (agent !== undefined) return agent;
    const message = `Watchdeck did not start the agent of session ${sessionId}, so it holds no terminal for it.`;
    throw new WatchdeckError('not_hosted', message);
  }

  terminalOf(sessionId: string): ClientTerminal {
    const { terminal, hosting } = this.get(sessionId);
    if (terminal !== undefined) return terminal;
    const advice =
      hosting.state === 'setting_up' ? 'It starts after its set-up command.' : 'Resume it.';
    throw new WatchdeckError(
      'not_running',
      `The agent of session ${sessionId} is not running. ${advice}`,
    );
  }

  async forgetSession(sessionId: string): Promise<void> {
    await this.agents.get(sessionId)?.dispose();
    this.agents.delete(sessionId);
  }

  async dispose(): Promise<void> {
    this.stopFollowing();
    await Promise.all([...this.agents.keys()].map((id) => this.forgetSession(id)));
  }

  private checkSettings(reader: SettingsReader): void {
    refuseUnansweredChanges(this.parts.approvals.items.list(), reader);
  }

  private adopt(sessionId: string, environment?: Environment, accepted?: string[]): HostedAgent {
    const agent = new HostedAgent(sessionId, this.parts, environment, accepted);
    this.agents.set(sessionId, agent);
    return agent;
  }

  private async makeWorktree(
    folder: string,
    request: StartRequest,
  ): Promise<NewWorktree | undefined> {
    // A bare repository has no `.git`, and is refused by name.
    const isRepository = findRepository(folder) !== undefined || existsSync(join(folder, 'HEAD'));
    const { worktree: branch = isRepository && branchFor(request), allow_dirty = false } = request;
    return branch === false ? undefined : this.parts.worktrees.create(folder, branch, allow_dirty);
  }

  private async setUp(sessionId: string, command: string): Promise<Execution> {
    const { executions } = this.parts;
    const id = executions.submit(
      { sessionId, owner: ROOT_OWNER },
      {
        kind: 'bash',
        command,
        program: bashProgram(command),
        stdio: 'merged',
        description: 'Set up',
        joinable: false,
      },
    );
    return executions.live(id)?.finished ?? executions.get(id);
  }

  /** An agent is not started in a workspace that is half set up. Resume starts it all the same. */
  private runAfter(
    setUp: Promise<Execution>,
    agent: HostedAgent,
    prompt: string | undefined,
  ): void {
    // It waits as a reply, so that it outlasts a set-up that fails or is cut short.
    if (prompt !== undefined) agent.reply(prompt);
    const run = async (): Promise<void> => {
      const execution = await setUp;
      const { state, client, waiting_replies: [first, ...later] = [] } = agent.hosting;
      if (state !== 'setting_up') return;
      if (execution.outcome !== 'success') {
        throw new Error(
          `The set-up command ${describeState(execution)}, so the agent was not started.`,
        );
      }
      agent.update({ waiting_replies: later });
      await agent.run(startArgs(client, first)).catch((error: unknown) => {
        if (first !== undefined) agent.update({ waiting_replies: [first, ...later] });
        throw error;
      });
    };
    run().catch((error: unknown) => {
      agent.update({ state: 'stopped' });
      agent.alert(messageOf(error));
    });
  }

  private async discardSession(id: string): Promise<void> {
    const { sessions, transcript, closeSession } = this.parts;
    await closeSession(id);
    if (transcript.isEmpty(id)) sessions.remove(id);
  }
}
