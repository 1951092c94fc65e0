import type { OutputOf } from '@shared/api/operator-api';
import { controlKeyForms } from '@shared/control-keys';
import { KIB } from '@shared/limits';
import { launch } from '../../base/process/launch';
import type { LaunchSpec, ProcessEnd, RunningProcess } from '../../base/process/launch-spec';
import type { Clock } from '../../base/runtime/clock';
import { Emitter } from '../../base/runtime/emitter';
import { randomId } from '../../base/runtime/ids';
import { waitUntil } from '../../base/runtime/wait-until';
import { ClientScreen } from './client-screen';

/** A reader that is further behind than this gets the screen drawn anew. */
const KEPT_OUTPUT_BYTES = 512 * KIB;
const READ_WAIT_MS = 10_000;
const CTRL_Z = controlKeyForms('z');

/** One run of a client on a terminal. Its output is the user's conversation, so none is stored. */
export class ClientTerminal {
  /** The screen has changed, or the client has ended. */
  readonly changed = new Emitter();
  readonly screen: ClientScreen;
  readonly ended: Promise<ProcessEnd>;
  isRunning = true;
  private readonly id = randomId(6);
  private readonly process: RunningProcess;
  /** The latest of the output that the screen reflects. */
  private readonly chunks: Buffer[] = [];
  private keptBytes = 0;

  constructor(
    spec: Omit<LaunchSpec, 'stdio'>,
    private readonly clock: Clock,
  ) {
    let announceEnd: (end: ProcessEnd) => void;
    this.ended = new Promise((resolve) => {
      announceEnd = resolve;
    });
    this.process = launch(
      { ...spec, stdio: 'pty' },
      {
        started: () => {},
        output: (_stream, borrowed) => {
          const bytes = Buffer.from(borrowed);
          this.screen.write(bytes, () => this.keep(bytes));
        },
        ended: async (end) => {
          await this.screen.drained();
          this.isRunning = false;
          announceEnd(end);
          this.changed.emit();
        },
      },
    );
    this.screen = new ClientScreen(this.process);
  }

  type(chars: string): void {
    // No shell stands behind this terminal, so a suspended client could never be continued.
    if (!CTRL_Z.includes(chars)) this.process.write(Buffer.from(chars));
  }

  resize(columns: number, rows: number): void {
    this.screen.resize(columns, rows);
    this.process.resize(columns, rows);
  }

  async stop(): Promise<void> {
    this.process.stop();
    await this.ended;
  }

  async read(cursor: string | undefined, signal: AbortSignal): Promise<OutputOf<'agents.read'>> {
    const [id, position] = cursor?.split(':') ?? [];
    const unread = (): number => this.screen.parsedBytes - Number(position);
    if (id === this.id) {
      const bounds = { clock: this.clock, deadline: this.clock.now() + READ_WAIT_MS, signal };
      await waitUntil(() => unread() !== 0 || !this.isRunning, this.changed, bounds);
    }
    const canFollow = id === this.id && unread() >= 0 && unread() <= this.keptBytes;
    const bytes = canFollow ? this.latest(unread()) : Buffer.from(this.screen.redraw());
    return {
      base64: bytes.toString('base64'),
      cursor: `${this.id}:${this.screen.parsedBytes}`,
      done: !this.isRunning,
    };
  }

  private latest(length: number): Buffer {
    let first = this.chunks.length;
    for (let found = 0; found < length; found += this.chunks[first]?.length ?? length) first -= 1;
    const joined = Buffer.concat(this.chunks.slice(first));
    return joined.subarray(joined.length - length);
  }

  private keep(bytes: Buffer): void {
    this.chunks.push(bytes);
    this.keptBytes += bytes.length;
    while (this.keptBytes > KEPT_OUTPUT_BYTES) this.keptBytes -= this.chunks.shift()?.length ?? 0;
    this.changed.emit();
  }
}
