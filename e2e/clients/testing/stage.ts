import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { Terminal } from '@xterm/headless';
import { spawn as spawnOnPty } from 'node-pty';
import { npmTool } from '../../../build/testing/tools';
import { Deck, WATCHDECK } from '../../testing/deck';
import { ModelServer, type Turn } from './model-server';
import { MODEL_PORT, type RealClient, writeUserFiles } from './real-clients';

const SCREEN = { cols: 140, rows: 50 };

/** Only loopback exists in there, and nothing outlives it. Its /proc lets a sandbox nest inside. */
const NAMESPACE = [
  ...['--pdeathsig=KILL', 'unshare', '--map-root-user', '--net'],
  ...['--pid', '--mount-proc', '--kill-child'],
];

/** Joins the namespace's loopback to the model's socket, and then runs the client. */
const RELAY_AND_RUN = `
  PATH=$PATH:/usr/sbin:/sbin ip link set lo up || exit
  socat TCP-LISTEN:${MODEL_PORT},bind=127.0.0.1,fork,reuseaddr "UNIX-CONNECT:$0" 2>/dev/null &
  until socat -u /dev/null TCP:127.0.0.1:${MODEL_PORT} 2>/dev/null; do sleep 0.02; done
  "$@"; exit`;

async function install(client: RealClient): Promise<string> {
  return (await npmTool(...client.npm)).bin;
}

/** A real client with a new HOME and no network, between a scripted model and a real supervisor. */
export class Stage {
  readonly model: ModelServer;
  /** What the client has shown, to explain a failure. */
  shown = (): string => '';
  private readonly stoppers: (() => Promise<unknown>)[] = [];

  private constructor(
    readonly client: RealClient,
    readonly deck: Deck,
    readonly env: Record<string, string>,
  ) {
    this.model = new ModelServer(client.dialect);
  }

  static async start(
    client: RealClient,
    { onTestFinished, onTestFailed },
    given?: Deck,
  ): Promise<Stage> {
    const bin = await install(client);
    const deck = given ?? (await Deck.start());
    const env = { ...deck.env, ...client.env, PATH: `${bin}${delimiter}${deck.env.PATH}` };
    const stage = new Stage(client, deck, env);
    onTestFailed(() => console.error(`${client.command} showed:\n${stage.shown()}`));
    onTestFinished(() => stage.dispose());
    execFileSync('git', ['init', '--quiet'], { cwd: deck.workspace, env });
    writeUserFiles(client, deck.scratch);
    await stage.model.listen(stage.modelSocket);
    return stage;
  }

  /** `watchdeck launch` for this client, with `args` passed on. */
  launchLine(args: string[], options: string[] = []): string[] {
    return [...WATCHDECK, 'launch', this.client.command, ...options, '--', ...args];
  }

  /** Runs a command with no terminal, and gives its exit status. */
  run(argv: string[]): Promise<number> {
    const child = spawn('setpriv', this.isolated(argv), {
      cwd: this.deck.workspace,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (bytes) => {
        output += bytes;
      });
    }
    this.shown = () => output;
    // Its pipes close last, so a supervisor in there is gone before anything signals it by its id.
    const status = once(child, 'close').then(([code]) => code);
    this.stoppers.push(() => {
      child.kill('SIGKILL');
      return status;
    });
    return status;
  }

  /** Runs a command on a terminal that answers its questions, and gives the keyboard. */
  runOnTerminal(argv: string[]): (keys: string) => void {
    const screen = new Terminal({ ...SCREEN, allowProposedApi: true });
    const pty = spawnOnPty('setpriv', this.isolated(argv), {
      ...SCREEN,
      name: 'xterm-256color',
      cwd: this.deck.workspace,
      env: this.env,
    });
    pty.onData((text) => screen.write(text));
    screen.onData((reply) => pty.write(reply));
    this.shown = () => {
      const { active } = screen.buffer;
      const lineAt = (row) => active.getLine(row).translateToString(true);
      return Array.from({ length: active.length }, (_, row) => lineAt(row)).join('\n');
    };
    const exited = new Promise((resolve) => pty.onExit(resolve));
    this.stoppers.push(() => {
      pty.kill('SIGKILL');
      return exited;
    });
    return (keys) => pty.write(keys);
  }

  /** Has the model call one of Watchdeck's tools, and gives the turn that brings the result. */
  call(turn: Turn, tool: string, input: object, isWanted?: (turn: Turn) => boolean): Promise<Turn> {
    turn.answer({ tool: this.client.toolName(tool), input });
    return this.model.next(isWanted);
  }

  async stopClients(): Promise<void> {
    await this.killRunning();
    this.model.close();
  }

  async killRunning(): Promise<void> {
    await Promise.all(this.stoppers.splice(0).map((stop) => stop()));
  }

  private get modelSocket(): string {
    return join(this.deck.scratch.root, 'model.sock');
  }

  private isolated(argv: string[]): string[] {
    return [...NAMESPACE, 'sh', '-c', RELAY_AND_RUN, this.modelSocket, ...argv];
  }

  private async dispose(): Promise<void> {
    await this.stopClients();
    await this.deck.dispose();
  }
}
