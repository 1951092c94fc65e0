import type { ServerContext } from '@modelcontextprotocol/server';

/** Some clients drop a call that has been silent for too long. */
const REPEAT_MS = 10_000;

/** Tells the client why one call waits, for as long as it does. */
export class Progress {
  private count = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly request: ServerContext['mcpReq']) {}

  readonly report = (message: string, isWaiting: boolean): void => {
    this.stop();
    this.send(message);
    if (isWaiting) this.timer = setInterval(() => this.send(message), REPEAT_MS);
  };

  stop(): void {
    clearInterval(this.timer);
  }

  private send(message: string): void {
    const progressToken = this.request._meta?.progressToken;
    if (progressToken === undefined) return;
    this.count += 1;
    const params = { progressToken, progress: this.count, message };
    this.request.notify({ method: 'notifications/progress', params }).catch(() => {});
  }
}
