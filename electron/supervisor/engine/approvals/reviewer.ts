import { type ChildProcess, spawn } from 'node:child_process';
import { messageOf } from '@shared/errors';
import { KIB, MAX_LABEL_CHARS } from '@shared/limits';
import { z } from 'zod';
import { expandHome } from '../../base/config/fields';
import type { Config } from '../../base/config/schema';
import type { Services } from '../../base/services';

const MAX_ANSWER_BYTES = 64 * KIB;
/** Past this many at once, requests go straight to the operator. */
const MAX_RUNNING_REVIEWS = 8;

const reviewSchema = z.object({
  decision: z.enum(['allow', 'ask', 'deny']),
  reason: z.string().transform((reason) => reason.slice(0, MAX_LABEL_CHARS)),
});
export type Review = z.output<typeof reviewSchema>;

function failed(cause: string): Review {
  return { decision: 'ask', reason: `it failed (${cause})` };
}

function readReview(output: string): Review {
  try {
    return reviewSchema.parse(JSON.parse(output));
  } catch {
    return failed('it did not print {"decision": "allow" | "ask" | "deny", "reason": "..."}');
  }
}

function endWithChildren(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/** Runs the operator's review program, once a request. Whatever goes wrong, the answer is `ask`. */
export class Reviewer {
  private readonly running = new Set<() => void>();

  constructor(private readonly services: Pick<Services, 'clock' | 'places'>) {}

  /** Answers once and never during this call. Gives back the way to cancel. */
  review(
    settings: NonNullable<Config['reviewer']>,
    request: object,
    onReview: (review: Review) => void,
  ): () => void {
    const { clock, places } = this.services;
    let child: ChildProcess | undefined;
    const cancel = (): void => {
      if (!this.running.delete(cancel)) return;
      timeout.cancel();
      if (child) endWithChildren(child);
    };
    const finish = (review: Review): void => {
      if (!this.running.has(cancel)) return;
      cancel();
      onReview(review);
    };
    const timeout = clock.after(settings.timeout_ms, () =>
      finish(failed(`it gave no answer in ${settings.timeout_ms} ms`)),
    );
    this.running.add(cancel);
    try {
      if (this.running.size > MAX_RUNNING_REVIEWS) throw new Error('it is busy');
      const [program = '', ...rest] = settings.command.map((word) => expandHome(word, places.home));
      // Never in the workspace, where an agent could plant a module for it to load.
      child = spawn(program, rest, {
        cwd: places.config,
        detached: process.platform !== 'win32',
        stdio: ['pipe', 'pipe', 'ignore'],
      });
      this.converse(child, request, finish);
    } catch (error) {
      queueMicrotask(() => finish(failed(messageOf(error))));
    }
    return cancel;
  }

  dispose(): void {
    for (const cancel of [...this.running]) cancel();
  }

  private converse(child: ChildProcess, request: object, finish: (review: Review) => void): void {
    let output = '';
    child.on('error', (error) => finish(failed(error.message)));
    child.on('close', (code, signal) =>
      finish(
        code === 0 ? readReview(output) : failed(`it ended with ${signal ?? `status ${code}`}`),
      ),
    );
    child.stdout?.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > MAX_ANSWER_BYTES) finish(failed('it printed too much'));
    });
    // A reviewer may answer without reading its input.
    child.stdin?.on('error', () => undefined).end(`${JSON.stringify(request)}\n`);
  }
}
