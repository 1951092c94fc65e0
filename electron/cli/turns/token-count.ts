import type { Tokens } from '@shared/session';

function total(counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (typeof count === 'number' ? count : 0), 0);
}

/** The tokens of a turn. A client may report one request several times, and the last report counts. */
export class TokenCount {
  private readonly requests = new Map<unknown, Tokens>();

  note(request: unknown, input: unknown[], output: unknown[]): void {
    this.requests.set(request, { input: total(input), output: total(output) });
  }

  /** Gives the sum, and starts again. Undefined where the client reported none. */
  take(): Tokens | undefined {
    const all = [...this.requests.values()];
    this.requests.clear();
    const input = total(all.map((tokens) => tokens.input));
    const output = total(all.map((tokens) => tokens.output));
    return input + output > 0 ? { input, output } : undefined;
  }
}
