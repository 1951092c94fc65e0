import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { MAX_FRAME_BYTES } from '@shared/limits';
import { INVALID_REQUEST, readFrames } from '../../gateway/rpc/line-reader';
import { Emitter } from '../../supervisor/base/runtime/emitter';

function write(message: object): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${JSON.stringify(message)}\n`, (error) =>
      error ? reject(error) : resolve(),
    );
  });
}

/**
 * MCP on stdio. Unlike the library's transport it answers a bad frame and goes on, and it says
 * when an answer has really been written, which is when its notices count as delivered.
 */
export class StdioTransport implements Transport {
  readonly answered = new Emitter<string | number>();
  readonly ended = new Emitter();
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  async start(): Promise<void> {
    readFrames(process.stdin, MAX_FRAME_BYTES, {
      message: (message) => this.receive(message),
      refused: (refusal) => void write(refusal),
    });
    process.stdin.on('close', () => void this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await write(message);
    if ('result' in message) this.answered.emit(message.id);
  }

  async close(): Promise<void> {
    this.onclose?.();
    this.ended.emit();
  }

  private receive(frame: object): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(frame);
    } catch {
      const id = 'id' in frame ? frame.id : null;
      const advice = 'This is no JSON-RPC 2.0 message. It needs "jsonrpc": "2.0" and a "method".';
      void write({ jsonrpc: '2.0', id, error: { code: INVALID_REQUEST, message: advice } });
      return;
    }
    this.onmessage?.(message);
  }
}
