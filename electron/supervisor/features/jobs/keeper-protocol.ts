import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Room } from '../../base/output/spool';
import type { LaunchSpec } from '../../base/process/launch-spec';
import type { Conclusion, StopReason } from '../../engine/launch/endings';

// A keeper outlives upgrades, so what it hears, says and writes may only ever be added to.

/** What a keeper reads from its stdin. */
export interface KeeperOrder {
  spec: LaunchSpec;
  spoolPath: string;
  limitBytes: number;
  /** What the quota and the disk allowed as it started. */
  room: Room;
}

/** One JSON line from a supervisor. */
export type KeeperCommand = { do: 'stop'; reason: StopReason } | { do: 'interrupt' };

/** The one thing that a keeper says: the job has started, and its spool may have grown. */
export const RUNNING = '.';

/** How often a keeper looks whether its socket's file is still there. */
export const SOCKET_CHECK_MS = 500;

function statusPath(spoolPath: string): string {
  return `${spoolPath}.status`;
}

function draftPath(spoolPath: string): string {
  return `${statusPath(spoolPath)}.new`;
}

/** Reserves the status file's room, so that the job's own output cannot fill the disk before it. */
export function reserveStatus(spoolPath: string): void {
  mkdirSync(dirname(spoolPath), { recursive: true, mode: 0o700 });
  writeFileSync(draftPath(spoolPath), ' '.repeat(4096), { mode: 0o600 });
}

/** Whether a keeper took the job on, and has yet to say how it ended. */
export function isStatusOwed(spoolPath: string): boolean {
  return existsSync(draftPath(spoolPath));
}

/** Appears whole or not at all. */
export function writeStatus(spoolPath: string, conclusion: Conclusion): void {
  const draft = draftPath(spoolPath);
  // The state folder may have been deleted while the job ran.
  if (!isStatusOwed(spoolPath)) reserveStatus(spoolPath);
  writeFileSync(draft, JSON.stringify(conclusion), { flag: 'r+', flush: true });
  renameSync(draft, statusPath(spoolPath));
}

export function readStatus(spoolPath: string): Conclusion | undefined {
  try {
    return JSON.parse(readFileSync(statusPath(spoolPath), 'utf8')) as Conclusion;
  } catch {
    return undefined;
  }
}
