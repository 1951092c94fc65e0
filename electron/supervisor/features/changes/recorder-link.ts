import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, WatchdeckError } from '@shared/errors';
import { Emitter } from '../../base/runtime/emitter';
import { builtFile } from '../../base/runtime/installation';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { RecorderEvent, RecorderSettings, Reply } from './recorder/messages';
import type { Recorder } from './recorder/recorder';

/** A thread that is stuck on a file system that does not answer must not hold up a shutdown. */
const SHUT_DOWN_MS = 5000;
/** A scan makes much short-lived garbage, for which V8 would otherwise take 48 MB or more. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };

interface Pending {
  resolve(result: never): void;
  reject(error: Error): void;
}

/** The supervisor's end of the recorder's thread, which starts at the first call. */
export class RecorderLink {
  readonly events = new Emitter<RecorderEvent>();
  private readonly storePath: string;
  private readonly pending = new Map<number, Pending>();
  private worker: Worker | undefined;
  private lastId = 0;
  private isDisposed = false;

  constructor(private readonly services: Services) {
    this.storePath = join(services.places.state, 'checkpoints', 'store.db');
    services.config.changed.on(() => this.notify('configure', this.settings()));
  }

  /** False until something has been recorded in this state folder. */
  get hasStore(): boolean {
    return this.worker !== undefined || existsSync(this.storePath);
  }

  /** SQLite removes its log when it is closed in good order. */
  get wasLeftOpen(): boolean {
    return existsSync(`${this.storePath}-wal`);
  }

  call<Method extends keyof Recorder>(
    method: Method,
    ...parameters: Parameters<Recorder[Method]>
  ): Promise<Awaited<ReturnType<Recorder[Method]>>> {
    return new Promise((resolve, reject) => {
      if (this.isDisposed) throw new WatchdeckError('shutting_down', 'Watchdeck is shutting down');
      this.worker ??= this.start();
      this.lastId += 1;
      this.pending.set(this.lastId, { resolve, reject });
      this.worker.postMessage({ id: this.lastId, method, parameters });
    });
  }

  /** For what matters only to a thread that is running, and has no answer. */
  notify<Method extends keyof Recorder>(
    method: Method,
    ...parameters: Parameters<Recorder[Method]>
  ): void {
    if (this.worker === undefined || this.isDisposed) return;
    this.call(method, ...parameters).catch((error) => log.warn(`${method} failed.`, error));
  }

  async dispose(): Promise<void> {
    const { worker } = this;
    const shutDown = worker && this.call('shutDown').catch((error) => log.warn(messageOf(error)));
    this.isDisposed = true;
    if (worker === undefined) return;
    let timer: NodeJS.Timeout | undefined;
    const tooLate = new Promise((resolve) => {
      timer = setTimeout(resolve, SHUT_DOWN_MS);
    });
    await Promise.race([shutDown?.then(() => worker.terminate()), tooLate]);
    clearTimeout(timer);
    void worker.terminate();
  }

  private settings(): RecorderSettings {
    const { checkpoints, disk_reserve_bytes } = this.services.config.current;
    return { ...checkpoints, reserve_bytes: disk_reserve_bytes };
  }

  private start(): Worker {
    const worker = new Worker(builtFile('recorder.cjs'), {
      workerData: { storePath: this.storePath, settings: this.settings() },
      execArgv: [],
      resourceLimits: RESOURCE_LIMITS,
    });
    worker.on('message', (reply: Reply) => this.receive(worker, reply));
    worker.on('error', (error) => log.error('The recorder of changes failed.', error));
    worker.on('exit', () => {
      this.worker = undefined;
      const error = new WatchdeckError('checkpoint_failed', 'the recorder of changes ended');
      for (const { reject } of this.pending.values()) reject(error);
      this.pending.clear();
    });
    return worker;
  }

  private receive(worker: Worker, reply: Reply): void {
    if ('event' in reply) {
      this.events.emit(reply.event);
      return;
    }
    const pending = this.pending.get(reply.id);
    this.pending.delete(reply.id);
    if ('result' in reply) {
      pending?.resolve(reply.result as never);
      return;
    }
    pending?.reject(new WatchdeckError(reply.failure.code, reply.failure.message));
    if (reply.isDamaged) this.setStoreAside(worker);
  }

  /** The next call begins a new store. The old one is kept, as it may hold a file's only copy. */
  private setStoreAside(worker: Worker): void {
    worker.removeAllListeners('message');
    worker.prependOnceListener('exit', () => {
      const text = `The checkpoint store was damaged, so earlier changes cannot be undone. ${setAside(this.storePath)}`;
      this.services.alerts.raise({ id: 'checkpoints-damaged', severity: 'error', text });
    });
    void worker.terminate();
  }
}

function setAside(path: string): string {
  try {
    renameSync(path, `${path}.damaged`);
    if (existsSync(`${path}-wal`)) renameSync(`${path}-wal`, `${path}.damaged-wal`);
    return `It is now ${path}.damaged.`;
  } catch (error) {
    return `Remove ${path}, which could not be set aside (${messageOf(error)}).`;
  }
}
