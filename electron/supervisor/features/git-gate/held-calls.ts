import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';

/** As in `native/git-gate.c`. */
const ANSWER_BYTES = 32;
export const DONE = 0;
export const LEAVE_TO_KERNEL = -1;

/** A system call that waits in the sandbox. The path is the command's claim, and no more. */
export interface HeldCall {
  operation: 'config' | 'ref' | 'rmdir';
  path: string;
}

/** Resolves to `DONE`, `LEAVE_TO_KERNEL` or an errno, and never rejects. */
type Answerer = (call: HeldCall) => Promise<number>;

/** The supervisor's end of one command's gate. It answers one call at a time. */
export class HeldCalls {
  private readonly server: Server = createServer((socket) => this.serve(socket));
  private socket: Socket | undefined;
  private answered: Promise<void> = Promise.resolve();

  private constructor(private readonly answer: Answerer) {}

  static async listen(path: string, answer: Answerer): Promise<HeldCalls> {
    const calls = new HeldCalls(answer);
    await once(calls.server.listen(path), 'listening');
    return calls;
  }

  /** Resolves once the call in hand has been dealt with. */
  close(): Promise<void> {
    if (this.server.listening) this.server.close();
    this.socket?.destroy();
    return this.answered;
  }

  private serve(socket: Socket): void {
    // Only the init connects, and closing removes the socket's name.
    this.server.close();
    this.socket = socket;
    let unfinished = '';
    // Whatever breaks the connection also ends the command, or leaves its calls to the kernel.
    socket.on('error', () => {});
    socket.setEncoding('utf8').on('data', (text: string) => {
      const questions = (unfinished + text).split('\0');
      unfinished = questions.pop() ?? '';
      for (const question of questions) {
        this.answered = this.answered.then(() => this.reply(socket, question));
      }
    });
  }

  private async reply(socket: Socket, question: string): Promise<void> {
    const [, id, operation, path] = /^(\d+) (config|ref|rmdir) (.+)$/s.exec(question) ?? [];
    if (path === undefined || socket.destroyed) return;
    const result = await this.answer({ operation: operation as HeldCall['operation'], path });
    socket.write(`${id} ${result}`.padEnd(ANSWER_BYTES));
  }
}
