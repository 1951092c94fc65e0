import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;
/** A request's id is at one end of its frame or the other. */
const EDGE_BYTES = 256;
const LEADING_ID =
  /^\s*\{(?:\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,)*\s*"id"\s*:\s*(\d+|"[^"\\]*")/;
const TRAILING_ID = /"id"\s*:\s*(\d+|"[^"\\]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$/;

const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;

/** The JSON-RPC answer to a frame that could not be read. */
export interface FrameRefusal {
  jsonrpc: '2.0';
  id: string | number | null;
  error: { code: number; message: string; data: { code: string } };
}

export interface FrameListener {
  message(message: object): void;
  refused(refusal: FrameRefusal): void;
}

/** Finds the id of a frame that cannot be parsed, so that its sender is not left waiting. */
function salvageId(frame: Buffer): FrameRefusal['id'] {
  const head = frame.subarray(0, EDGE_BYTES).toString();
  const tail = frame.subarray(-EDGE_BYTES).toString();
  const id = LEADING_ID.exec(head)?.[1] ?? TRAILING_ID.exec(tail)?.[1];
  if (id === undefined) return null;
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

function refusal(frame: Buffer, code: number, message: string): FrameRefusal {
  const error = { code, message, data: { code: 'invalid_frame' } };
  return { jsonrpc: '2.0', id: salvageId(frame), error };
}

function parseFrame(frame: Buffer, listener: FrameListener): void {
  const text = frame.toString();
  if (text.trim() === '') return;
  let message: unknown;
  try {
    message = JSON.parse(text);
  } catch {
    message = undefined;
  }
  if (typeof message === 'object' && message !== null && !Array.isArray(message)) {
    listener.message(message);
    return;
  }
  const advice = 'This frame is not a JSON object. Send one JSON-RPC message on each line.';
  listener.refused(refusal(frame, PARSE_ERROR, advice));
}

/** Reads one JSON message a line. A broken or oversized frame is refused, and the rest go on. */
export function readFrames(input: Readable, maxBytes: number, listener: FrameListener): void {
  let parts: Buffer[] = [];
  let size = 0;

  const take = (part: Buffer): void => {
    parts.push(part);
    size += part.length;
    if (size <= Math.max(maxBytes, 2 * EDGE_BYTES)) return;
    const held = Buffer.concat(parts);
    parts = [Buffer.concat([held.subarray(0, EDGE_BYTES), held.subarray(-EDGE_BYTES)])];
  };

  const finish = (): void => {
    const frame = Buffer.concat(parts);
    const frameBytes = size;
    parts = [];
    size = 0;
    if (frameBytes <= maxBytes) {
      parseFrame(frame, listener);
      return;
    }
    const advice = `This frame has ${frameBytes} bytes, and the limit is ${maxBytes}. Nothing was run. Put large text in a file and name that.`;
    listener.refused(refusal(frame, INVALID_REQUEST, advice));
  };

  input.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      finish();
      start = end + 1;
    }
    if (start < chunk.length) take(chunk.subarray(start));
  });
}
