/** Runs one `task` at a time. Requests that come meanwhile add up to one more run. */
export function coalesce(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await task();
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
