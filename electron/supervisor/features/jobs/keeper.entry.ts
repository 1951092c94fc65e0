import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { fixedAllowance, Spool } from '../../base/output/spool';
import { launch } from '../../base/process/launch';
import { Capture } from '../../engine/launch/capture';
import type { Conclusion } from '../../engine/launch/endings';
import {
  type KeeperCommand,
  type KeeperOrder,
  RUNNING,
  reserveStatus,
  writeStatus,
} from './keeper-protocol';
import { KeeperSocket } from './keeper-socket';
import { StreamSamples } from './stream-samples';

const REPORT_INTERVAL_MS = 100;

/** Holds one durable job: its process, its spool and its ending, with or without a supervisor. */
class Keeper {
  private readonly supervisors = new Set<Socket>();
  private readonly samples = new StreamSamples();
  private capture: Capture | undefined;
  private spool: Spool | undefined;
  private hasStarted = false;
  private report: NodeJS.Timeout | undefined;
  private readonly early: KeeperCommand[] = [];

  admit(socket: Socket): void {
    this.supervisors.add(socket);
    socket.on('error', () => {}).on('close', () => this.supervisors.delete(socket));
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => this.obey(JSON.parse(line) as KeeperCommand));
    if (this.hasStarted) socket.write(RUNNING);
  }

  run({ spec, spoolPath, limitBytes, room }: KeeperOrder): Promise<Conclusion> {
    return new Promise((resolve) => {
      const began = performance.now();
      const spool = new Spool(spoolPath, limitBytes, fixedAllowance(room));
      this.spool = spool;
      this.capture = new Capture(launch, spec, spool, {
        started: () => {
          this.hasStarted = true;
          this.sayRunning();
        },
        grew: () => {
          this.report ??= setTimeout(() => this.sayRunning(), REPORT_INTERVAL_MS);
        },
        output: (stream, bytes) => this.samples.add(stream, bytes),
        ended: (conclusion) => {
          this.samples.save(spoolPath);
          resolve({
            ...conclusion,
            finished_at: Date.now(),
            wall_ms: Math.round(performance.now() - began),
          });
        },
      });
      for (const command of this.early) this.obey(command);
    });
  }

  /** A later version's supervisor may send what this keeper does not know, which it passes over. */
  obey(command: KeeperCommand): void {
    if (this.capture === undefined) this.early.push(command);
    else if (command.do === 'stop') this.capture.stop(command.reason);
    else if (command.do === 'interrupt') this.capture.interrupt();
  }

  private sayRunning(): void {
    this.report = undefined;
    this.spool?.restoreIfDeleted();
    for (const socket of this.supervisors) socket.write(RUNNING);
  }
}

async function keep(socketPath: string): Promise<void> {
  const keeper = new Keeper();
  const reason = { ending: 'stopped', diagnostic: 'The system told its keeper to end.' } as const;
  process.on('SIGTERM', () => keeper.obey({ do: 'stop', reason }));
  const server = new KeeperSocket(socketPath, (socket) => keeper.admit(socket));
  try {
    await server.open();
    // The order is sent only now, so no job runs under a keeper that a supervisor cannot find.
    process.stdout.write(RUNNING);
    const order = (await json(process.stdin)) as KeeperOrder;
    reserveStatus(order.spoolPath);
    writeStatus(order.spoolPath, await keeper.run(order));
  } finally {
    server.close();
  }
}

keep(process.argv[2] as string).then(
  () => process.exit(0),
  () => process.exit(1),
);
