import { connect } from 'node:net';
import { encodeResult } from '../result-line';
import { onLines, send, type ToHelper } from './helper-messages';
import { evaluate, prepareRealm, write } from './realm';

const APP_METHODS = ['sessions', 'executions', 'execution', 'output', 'select'];

const [address = '', sessionId = ''] = process.argv.splice(2);
const socket = connect(address);
const calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let lastCallId = 0;

function callApp(method: string, argument: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    lastCallId += 1;
    send(socket, { id: lastCallId, method, argument });
    calls.set(lastCallId, { resolve, reject });
  });
}

async function receive(message: ToHelper): Promise<void> {
  if (message.type === 'evaluate') {
    const result = await evaluate(message.expression);
    await write('stderr', `${message.marker}\n`);
    await write('stdout', `${message.marker}${encodeResult(result)}\n`);
    return;
  }
  const call = calls.get(message.id);
  calls.delete(message.id);
  if (message.error === undefined) call?.resolve(message.value);
  else call?.reject(new Error(message.error));
}

const methods = APP_METHODS.map((name) => [
  name,
  (argument: unknown): Promise<unknown> => callApp(name, argument),
]);
prepareRealm();
Object.defineProperty(globalThis, 'app', {
  value: Object.freeze({ session_id: sessionId, ...Object.fromEntries(methods) }),
});
onLines(socket, (line) => void receive(JSON.parse(line) as ToHelper));
socket.on('close', () => process.exit());
