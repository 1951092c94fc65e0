import {
  type Agent,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
  request as send,
} from 'node:http';
import { pipeline } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { Destination } from '../../../engine/network/destination';
import { AnswerWriter, freePiece } from './answer-writer';
import { EchoFilter } from './echo-filter';
import type { OutgoingRequest } from './injection';

/** These speak of one connection, and end at the proxy. */
const HOP_HEADER =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/i;

/** The server hears of the destination that was judged, whatever the request's own target says. */
export function outgoingOf(
  request: IncomingMessage,
  destination: Destination,
  scheme: 'http' | 'https',
): OutgoingRequest {
  const target = (request.url ?? '').replace(/^https?:\/\/[^/?]*/i, '').replace(/^\/?/, '/');
  const url = new URL(`${scheme}://${destination.text}${target}`);
  const kept = Object.entries(request.headers).filter(([name]) => !HOP_HEADER.test(name));
  const headers: IncomingHttpHeaders = { ...Object.fromEntries(kept), host: url.host };
  // Node would send the body of a GET bare, and the server would read it as a further request.
  if (request.headers['transfer-encoding']) headers['transfer-encoding'] = 'chunked';
  return { method: request.method ?? 'GET', url, destination, headers };
}

export function answerItself(response: ServerResponse, status: number, reason: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'text/plain' }).end(`Watchdeck: ${reason}\n`);
}

/** The HTTP parser, which listens first, copies what it keeps. */
function freeParsedPieces(answer: IncomingMessage): void {
  const { socket } = answer;
  if (!(socket instanceof TLSSocket)) return;
  socket.on('data', freePiece);
  answer.prependOnceListener('end', () => socket.off('data', freePiece));
}

function passBack(answer: IncomingMessage, { response, outgoing, secrets }: Exchange): void {
  const filter = new EchoFilter(secrets);
  const status = answer.statusCode ?? 502;
  const editor = status < 300 ? outgoing.answerEditor : undefined;
  const headers = Object.entries(answer.headersDistinct)
    .filter(([name]) => !HOP_HEADER.test(name) && !(editor && name === 'content-length'))
    .map(([name, values = []]) => [name, values.map((value) => filter.clearText(value))]);
  response.writeHead(status, Object.fromEntries(headers)).flushHeaders();
  freeParsedPieces(answer);
  const writer = new AnswerWriter(response, filter);
  pipeline(editor ? [answer, editor, writer] : [answer, writer], () => {});
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  outgoing: OutgoingRequest;
  agent: Agent;
  /** What was added to the request. */
  secrets: string[];
}

/** Sends one request on, and follows no redirect. Resolves to the status of the answer. */
export function exchange(parts: Exchange): Promise<number> {
  const { request, response, outgoing, agent } = parts;
  const { method, url, headers, guard } = outgoing;
  return new Promise((resolve, reject) => {
    const onward = send({ agent, method, headers, path: url.pathname + url.search });
    onward.on('error', reject).on('response', (answer) => {
      try {
        passBack(answer, parts);
        resolve(answer.statusCode ?? 0);
      } catch (error) {
        reject(error);
      }
    });
    response.once('close', () => {
      if (!response.writableFinished) onward.destroy();
    });
    guard?.once('error', (error) => {
      reject(error);
      onward.destroy();
      request.resume();
    });
    (guard ? request.pipe(guard) : request).pipe(onward);
  });
}
