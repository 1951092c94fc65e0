import { setTimeout as sleep } from 'node:timers/promises';

/** Gives the first truthy value of `read`. */
export async function waitFor<Value>(
  read: () => Value | Promise<Value>,
  timeoutMs = 45_000,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await read();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${read}`);
    await sleep(15);
  }
}
