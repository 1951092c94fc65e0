import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf, WatchdeckError } from '@shared/errors';
import { isDamagedStore } from '../../../base/history/checkpoints/checkpoint-database';
import { treatArchivesAsFiles } from '../../../base/runtime/archives';
import type { RecorderData, Reply, Request } from './messages';
import { Recorder } from './recorder';

treatArchivesAsFiles();
const port = parentPort as MessagePort;
const send = (reply: Reply): void => port.postMessage(reply);
let recorder: Recorder | undefined;

async function answer({ id, method, parameters }: Request): Promise<void> {
  try {
    // Opened at a request, so that a store which cannot be opened is that request's failure.
    recorder ??= new Recorder(workerData as RecorderData, (event) => send({ event }));
    const result = await Reflect.apply(recorder[method as keyof Recorder], recorder, parameters);
    send({ id, result });
  } catch (error) {
    const code = error instanceof WatchdeckError ? error.code : 'checkpoint_failed';
    send({ id, failure: { code, message: messageOf(error) }, isDamaged: isDamagedStore(error) });
  }
}

port.on('message', (request: Request) => void answer(request));
