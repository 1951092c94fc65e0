import { CLIENTS } from '@shared/clients';
import { WatchdeckError } from '@shared/errors';
import type { Hosting } from '@shared/session';
import type { ProcessEnd } from '../../base/process/launch-spec';
import { builtFile } from '../../base/runtime/installation';
import type { WaitBounds } from '../../base/runtime/wait-until';
import { waitUntil } from '../../base/runtime/wait-until';
import type { Services } from '../../base/services';
import type { Approvals } from '../../engine/approvals/approvals';
import type { Executions } from '../../engine/executions/executions';
import type { Environment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import type { Agents } from '../agents/agents';
import type { Machine } from '../jobs/shell-kinds';
import { ClientTerminal } from './client-terminal';
import { ReplyTypist } from './reply-typist';
import { TERMINAL_UIS } from './terminal-uis';

/** A client that has neither drawn its UI nor ended by then is taken to have started. */
const START_WAIT_MS = 15_000;
/** A UI that has come up can still end at once, as for a bad setting. */
const SURVIVAL_MS = 1000;
const MAX_WAITING_REPLIES = 20;
const SHOWN_LAST_CHARS = 600;

export interface HostingParts {
  services: Services;
  sessions: Sessions;
  executions: Executions;
  approvals: Approvals;
  agents: Agents;
  machine: Machine;
  loginEnvironment: Environment;
}

function describeEnd(end: ProcessEnd): string {
  if ('cause' in end) return `could not run (${end.cause})`;
  return end.kind === 'exited' ? `exited with status ${end.code}` : `was ended by ${end.signal}`;
}

/** The client's launch must reach this supervisor, whatever environment the client was given. */
function ownPlaces({ machine, services }: HostingParts): Environment {
  if (machine.env.WATCHDECK_HOME) return { WATCHDECK_HOME: services.places.config };
  const names = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];
  const given = names.flatMap((name) => (machine.env[name] ? [[name, machine.env[name]]] : []));
  return Object.fromEntries(given);
}

/** One session's client, through all its runs on a terminal. */
export class HostedAgent {
  /** That of the latest run. It stays after the run, so that its last screen can be read. */
  terminal: ClientTerminal | undefined;
  private typist: ReplyTypist | undefined;
  private isStopping = false;
  private readonly removeRoute: () => void;

  constructor(
    private readonly sessionId: string,
    private readonly parts: HostingParts,
    private readonly environment: Environment = parts.loginEnvironment,
    /** The ids of the changed settings that the operator agreed to start the client with. */
    readonly acceptedChanges: string[] = [],
  ) {
    this.removeRoute = parts.agents.messages.addRoute(sessionId, (text) => this.reply(text));
  }

  /** Resolves once the client is up, and rejects with its last words where it ended at once. */
  async run(clientArgs: string[]): Promise<void> {
    const { clock } = this.parts.services;
    const terminal = this.openTerminal(clientArgs);
    const hasEnded = (): boolean => !terminal.isRunning;
    const within = (ms: number): WaitBounds => ({ clock, deadline: clock.now() + ms });
    await waitUntil(
      () => hasEnded() || terminal.screen.takesPastes,
      terminal.changed,
      within(START_WAIT_MS),
    );
    await waitUntil(hasEnded, terminal.changed, within(SURVIVAL_MS));
    if (hasEnded() && !this.isStopping) {
      throw new WatchdeckError(
        'client_exited',
        this.describeExit(terminal, await terminal.ended, ' as it started'),
      );
    }
    void terminal.ended.then((end) => {
      const isClean = this.isStopping || (end.kind === 'exited' && end.code === 0);
      // The end of an agent in mid-turn has an alert already.
      const isTold = this.parts.approvals.items
        .list()
        .some((item) => item.kind === 'alert' && item.session_id === this.sessionId);
      if (!isClean && !isTold) this.alert(this.describeExit(terminal, end));
    });
  }

  alert(text: string): void {
    this.parts.approvals.items.postLasting({ kind: 'alert', session_id: this.sessionId, text });
  }

  reply(text: string): void {
    const { waiting_replies = [] } = this.hosting;
    if (waiting_replies.length >= MAX_WAITING_REPLIES) {
      throw new WatchdeckError(
        'too_many_replies',
        `${MAX_WAITING_REPLIES} replies wait for this agent already, which is the limit.`,
      );
    }
    this.update({ waiting_replies: [...waiting_replies, text] });
    this.checkReplies();
  }

  checkReplies(): void {
    this.typist?.check();
  }

  get hosting(): Hosting {
    return this.parts.sessions.get(this.sessionId).hosting as Hosting;
  }

  update(changes: Partial<Hosting>): void {
    this.parts.sessions.update(this.sessionId, { hosting: { ...this.hosting, ...changes } });
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    if (this.hosting.state === 'setting_up') this.update({ state: 'stopped' });
    const { terminal } = this;
    if (terminal?.isRunning)
      await this.parts.agents.interruptBy(this.sessionId, () => terminal.stop());
  }

  async dispose(): Promise<void> {
    this.removeRoute();
    await this.stop();
    this.terminal?.screen.dispose();
  }

  private openTerminal(clientArgs: string[]): ClientTerminal {
    const { services, sessions, agents } = this.parts;
    const { client, confined } = this.hosting;
    const options = ['--session', this.sessionId, confined ? '--confine' : '--no-confine'];
    const accepted = this.acceptedChanges.join(',');
    if (accepted !== '') options.push('--accepted-changes', accepted);
    const argv = [
      process.execPath,
      builtFile('cli.cjs'),
      'launch',
      client,
      ...options,
      '--',
      ...clientArgs,
    ];
    const env = {
      ...this.environment,
      ...ownPlaces(this.parts),
      ELECTRON_RUN_AS_NODE: '1',
      TERM: 'xterm-256color',
      COLORTERM: 'truecolor',
    };
    this.terminal?.screen.dispose();
    const terminal = new ClientTerminal(
      { argv, env, cwd: sessions.getOpen(this.sessionId).workspace },
      services.clock,
    );
    const typist = new ReplyTypist({
      clock: services.clock,
      terminal,
      ui: TERMINAL_UIS[client],
      isBetweenTurns: (): boolean => agents.isBetweenTurns(this.sessionId),
      nextReply: (): string | undefined => this.hosting.waiting_replies?.[0],
      onSent: (): void => this.update({ waiting_replies: this.hosting.waiting_replies?.slice(1) }),
    });
    this.terminal = terminal;
    this.typist = typist;
    this.isStopping = false;
    this.update({ state: 'running' });
    void terminal.ended.then(() => {
      services.database.attempt(() => typist.dispose());
      services.database.attempt(() => this.update({ state: 'stopped' }));
    });
    return terminal;
  }

  private describeExit(terminal: ClientTerminal, end: ProcessEnd, when = ''): string {
    const lastWords = terminal.screen.text().slice(-SHOWN_LAST_CHARS);
    const { title } = CLIENTS[this.hosting.client];
    return `${title} ${describeEnd(end)}${when}.${lastWords && ` Its terminal showed: ${lastWords}`}`;
  }
}
