/** One event of a client's hook. `input` is in the client's own form. */
export interface HookEvent {
  owner: string;
  input: unknown;
  /** Aborts when the client no longer waits for the answer. */
  signal: AbortSignal;
}

/** Translates between one client's hooks and the supervisor's account of turns. */
export interface TurnFollower {
  /** Gives what the hook answers, or undefined for no opinion. */
  answer(event: HookEvent): Promise<object | undefined>;
}
