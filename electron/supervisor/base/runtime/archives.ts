/**
 * Electron's `fs` takes every `*.asar` for a folder, and pays on each call to look for one. Watchdeck
 * is not packed in one, and a workspace's are plain files. Each thread has its own switch.
 */
export function treatArchivesAsFiles(): void {
  Object.assign(process, { noAsar: true });
}
