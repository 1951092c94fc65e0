import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import type { InputOf, MethodName, OperatorLink } from '@shared/api/operator-api';
import type { Execution } from '@shared/execution';
import { connectOperator } from '../../electron/gateway/operator-client';
import { configPath } from '../../electron/supervisor/base/config/config-path';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { resolvePlaces } from '../../electron/supervisor/base/runtime/places';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { Agent } from './agent';

/** `watchdeck`, as a user's own Node runs it. */
export const WATCHDECK = ['node', join(installationRoot, 'build', 'watchdeck.cjs')];

export function isAlive(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** `path` is looked up among that process's own mounts. */
function holdsOpen(pid: number, path: string): boolean {
  const folder = `/proc/${pid}/fd`;
  const { dev, ino } = statSync(`/proc/${pid}/root${path}`);
  return readdirSync(folder).some((descriptor) => {
    const opened = statSync(join(folder, descriptor), { throwIfNoEntry: false });
    return opened?.dev === dev && opened.ino === ino;
  });
}

/** A scratch world with the built product in it: a supervisor, the command line and agents. */
export class Deck {
  readonly env: Record<string, string>;
  /** The installation that `spawn` and `agent` run. */
  command = WATCHDECK;
  private link: OperatorLink | undefined;
  private readonly agents: Agent[] = [];

  constructor(readonly scratch = createScratch()) {
    this.env = scratch.env;
  }

  /** A world with `watchdeck serve` running. `config` is the text of `config.yml`. */
  static async start(config?: string): Promise<Deck> {
    const deck = new Deck();
    if (config !== undefined) deck.configure(config);
    await deck.serve();
    return deck;
  }

  get workspace(): string {
    return this.scratch.workspace;
  }

  get places() {
    return resolvePlaces(this.env);
  }

  configure(config: string): void {
    writeFileSync(configPath(this.places), config);
  }

  spawn(args: string[], cwd = this.workspace): ChildProcess {
    const [node, bin] = this.command;
    return spawn(node, [bin, ...args], { cwd, env: this.env });
  }

  async serve(): Promise<ChildProcess> {
    const child = this.spawn(['serve']);
    child.stderr.pipe(process.stderr, { end: false });
    const [said] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
    if (!String(said).includes('ready')) throw new Error(`serve did not start: ${said}`);
    return child;
  }

  /** Installs a copy of the built product in `folder`, and serves from that. */
  async serveFromCopy(folder: string): Promise<void> {
    for (const name of ['out', 'package.json']) {
      cpSync(join(installationRoot, name), join(folder, name), { recursive: true });
    }
    symlinkSync(join(installationRoot, 'node_modules'), join(folder, 'node_modules'));
    const env = { ...this.env, ELECTRON_RUN_AS_NODE: '1' };
    await once(spawn(process.execPath, [join(folder, 'out', 'serve.cjs')], { env }).stdout, 'data');
  }

  async cli(args: string[], options: { cwd?: string; input?: string } = {}) {
    const child = this.spawn(args, options.cwd);
    child.stdin.end(options.input);
    const [bytes, stderr, [status]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { status, stdout: bytes.toString(), bytes, stderr };
  }

  /** Runs a command with --json, and parses what it prints. */
  async json(...args: string[]) {
    const { stdout, stderr } = await this.cli([...args, '--json']);
    if (stdout === '') throw new Error(`watchdeck ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The operator's link to whichever supervisor is running. */
  async operator(): Promise<OperatorLink> {
    if (this.link === undefined) {
      const link = await connectOperator(this.places);
      link.onClose(() => {
        if (this.link === link) this.link = undefined;
      });
      this.link = link;
    }
    return this.link;
  }

  async call<Name extends MethodName>(name: Name, input: InputOf<Name>) {
    return (await this.operator()).call(name, input);
  }

  async session(options: Partial<InputOf<'sessions.create'>> = {}): Promise<string> {
    return (await this.call('sessions.create', { workspace: this.workspace, ...options })).id;
  }

  /** An MCP client in the given session, or else in a new one in the workspace. */
  async agent(options: { session?: string; budgetMs?: number } = {}): Promise<Agent> {
    const argv = [...this.command, 'mcp'];
    if (options.session) argv.push('--session', options.session);
    if (options.budgetMs) argv.push('--budget-ms', String(options.budgetMs));
    const agent = await Agent.attach(argv, { cwd: this.workspace, env: this.env });
    this.agents.push(agent);
    return agent;
  }

  /** Every execution of a session, newest first, from however many pages. */
  async history(session_id: string): Promise<Execution[]> {
    const executions: Execution[] = [];
    let before: number | undefined;
    do {
      const page = await this.call('history.list', { session_id, before, limit: 1000 });
      executions.push(...page.executions);
      before = page.next;
    } while (before !== undefined);
    return executions;
  }

  /** The oldest open card, once there is one. */
  nextCard() {
    return waitFor(async () => (await this.call('approvals.list', {}))[0]);
  }

  /** Signals the running supervisor, whoever started it, and waits until it is gone. */
  async stopSupervisor(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const { pid } = await this.call('system.hello', {});
    this.link?.close();
    // From another PID namespace, the id that it reports would be a stranger's here.
    if (!holdsOpen(pid, join(this.places.state, 'lock'))) throw new Error(`${pid} is not ours.`);
    process.kill(pid, signal);
    await waitFor(() => !isAlive(pid));
  }

  async dispose(): Promise<void> {
    await Promise.all(this.agents.map((agent) => agent.close()));
    const isRunning = await this.call('executions.stopAll', {}).catch(() => undefined);
    if (isRunning) await this.stopSupervisor();
    this.scratch.remove();
  }
}
