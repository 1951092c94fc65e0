/** Why a call could not be carried out. The message says what to do next. */
export type Failure = { code: string; message: string };

/** A refusal that is meant for the caller to read, unlike a bug. */
export class WatchdeckError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = 'WatchdeckError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  const code = error instanceof WatchdeckError ? error.code : 'internal_error';
  return { code, message: messageOf(error) };
}
