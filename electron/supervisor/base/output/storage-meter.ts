import { formatBytes } from '@shared/display/quantities';
import { GIB, KIB } from '@shared/limits';
import { ArchiveStore } from '../history/archive-store';
import { freeBytes } from '../runtime/disk-space';
import type { Services } from '../services';
import type { Allowance, Room } from './spool';

const QUOTA_WARNING_SHARE = 0.9;
/** The warning comes this long before the reserve is reached. */
const DISK_WARNING_BYTES = GIB;
const REMEASURE_AFTER_BYTES = 256 * KIB;

const STOPPING = 'Commands that print anything are stopped';
const REMEDY = 'Free space with Clean up in History, or with "watchdeck cleanup"';

type Level = 'fine' | 'low' | 'full';

function levelOf(roomBytes: number, warningBytes: number): Level {
  if (roomBytes <= 0) return 'full';
  return roomBytes <= warningBytes ? 'low' : 'fine';
}

/** Knows how much room output has, warns as it runs out, and then refuses more. */
export class StorageMeter {
  private readonly archive: ArchiveStore;
  /** The sizes of spools that the archive's total does not hold yet. */
  private readonly recent = new Map<string, number>();
  private readonly levels = new Map<string, Level>();
  private total = 0;
  private free = 0;
  private totalWhenMeasured = 0;

  constructor(private readonly services: Services) {
    this.archive = new ArchiveStore(services.database);
    for (const { id, bytes } of this.archive.recentSizes()) this.recent.set(id, bytes);
    this.recount();
    services.config.changed.on(() => this.measure());
  }

  get usedBytes(): number {
    return this.total;
  }

  /** How much more output can be kept. */
  get roomBytes(): number {
    return Math.max(0, Math.min(this.quotaRoom, this.diskRoom));
  }

  /** Why output beyond that room is not kept. */
  get refusal(): string {
    const cause =
      this.quotaRoom <= this.diskRoom
        ? `Retained output has reached its quota of ${this.quota}`
        : 'The disk is full';
    return `${cause}, so the rest of its output was not kept. Ask the operator to free space with "watchdeck cleanup".`;
  }

  /** The room as it is now, for a process that cannot ask again. */
  currentRoom(): Room {
    this.measure();
    return { bytes: this.roomBytes, refusal: this.refusal };
  }

  allowanceFor(executionId: string): Allowance {
    return (kept, wanted) => {
      const isStale = this.total - this.totalWhenMeasured >= REMEASURE_AFTER_BYTES;
      if (kept === 0 || isStale || wanted > this.roomBytes) this.measure();
      const bytes = Math.min(wanted, this.roomBytes);
      this.note(executionId, kept + bytes);
      return { bytes, refusal: bytes < wanted ? this.refusal : undefined };
    };
  }

  /** A spool has grown to this size. */
  note(executionId: string, bytes: number): void {
    const growth = bytes - (this.recent.get(executionId) ?? 0);
    if (growth <= 0) return;
    this.recent.set(executionId, bytes);
    this.total += growth;
    this.warn();
  }

  /** These spools have been archived or removed. */
  recount(executionIds: readonly string[] = []): void {
    for (const id of executionIds) this.recent.delete(id);
    this.total = this.archive.storedBytes();
    for (const bytes of this.recent.values()) this.total += bytes;
    this.measure();
  }

  private get quotaRoom(): number {
    return this.services.config.current.output_quota_bytes - this.total;
  }

  private get diskRoom(): number {
    const free = this.free - (this.total - this.totalWhenMeasured);
    return free - this.services.config.current.disk_reserve_bytes;
  }

  private get quota(): string {
    return formatBytes(this.services.config.current.output_quota_bytes);
  }

  private measure(): void {
    this.free = freeBytes(this.services.places.state);
    this.totalWhenMeasured = this.total;
    this.warn();
  }

  private warn(): void {
    const { config, places } = this.services;
    const margin = config.current.output_quota_bytes * (1 - QUOTA_WARNING_SHARE);
    this.announce('output-quota', levelOf(this.quotaRoom, margin), (isFull) =>
      isFull
        ? `Retained output has reached its quota of ${this.quota}. ${STOPPING}. ${REMEDY}, or raise output_quota_bytes.`
        : `Retained output is close to its quota of ${this.quota}. ${STOPPING} once it is reached. ${REMEDY}.`,
    );
    this.announce('disk-space', levelOf(this.diskRoom, DISK_WARNING_BYTES), (isFull) =>
      isFull
        ? `The disk that holds ${places.state} is full. ${STOPPING}. ${REMEDY}.`
        : `The disk that holds ${places.state} is nearly full. ${STOPPING} once it is. ${REMEDY}.`,
    );
  }

  /** Only when the level changes, so that a dismissed warning stays away. */
  private announce(id: string, level: Level, describe: (isFull: boolean) => string): void {
    if (this.levels.get(id) === level) return;
    this.levels.set(id, level);
    const { alerts } = this.services;
    const isFull = level === 'full';
    if (level === 'fine') alerts.clear(id);
    else alerts.raise({ id, severity: isFull ? 'error' : 'warning', text: describe(isFull) });
  }
}
