import { MINUTE_MS, SECOND_MS } from '@shared/display/quantities';
import type { ActionRecord } from '../../../base/history/checkpoints/action-store';
import { foldersAbove, nameOf, toText } from './paths';

/** A person hardly saves a file within a shorter command. */
export const TIME_TO_SAVE_MS = SECOND_MS;
/** A file that somebody outside Watchdeck wrote this lately is probably open in their editor. */
const RECENTLY_MS = 10 * MINUTE_MS;
const MAX_REMEMBERED_PATHS = 10_000;
const MAX_REMEMBERED_WRITERS = 50;

export interface Writer {
  action: ActionRecord;
  /** The only paths that it writes, with the folders above them, where those are known. */
  named: Set<string> | undefined;
  /** The paths that it has been given so far. */
  written: Set<string>;
  /** It was open when an earlier supervisor ended, so nobody watched for a time. */
  isOrphan: boolean;
}

export interface Claim {
  writer: Writer;
  doubt?: string;
}

/** The moment of one scan. */
export interface Occasion {
  now: number;
  background: string[];
  /** The action whose end is the reason for the scan. */
  ending?: string;
}

/** Whether the file's name is a word of the command. */
function mentions({ action }: Writer, path: string): boolean {
  return action.title.split(/[\s/'"<>=;|&()]+/).includes(toText(nameOf(path)));
}

/**
 * The actions that are open in one workspace, and whose a change is. The kernel does not say which
 * process wrote a file, so this goes by who could have.
 */
export class Writers {
  readonly open = new Map<string, Writer>();
  /** Actions that run with no checkpoint, and so may be behind any change. */
  readonly unrecorded = new Set<string>();
  private readonly writtenOutside = new Map<string, number>();
  private hasScanned = false;
  private background: string[] = [];
  /** The latest that ended with changes, and when, by `performance.now`. */
  private ended: { writer: Writer; at: number }[] = [];

  add(action: ActionRecord, isOrphan = false): Writer {
    const named =
      action.paths && new Set(action.paths.flatMap((path) => [path, ...foldersAbove(path)]));
    const writer = { action, named, written: new Set<string>(), isOrphan };
    this.open.set(action.id, writer);
    return writer;
  }

  /** Gives the paths that it wrote. They are remembered only for an overlapping workspace. */
  remove(id: string, isOverlapped: boolean): Set<string> | undefined {
    const writer = this.open.get(id);
    this.open.delete(id);
    if (isOverlapped && writer?.written.size) {
      this.ended = [...this.ended, { writer, at: performance.now() }].slice(
        -MAX_REMEMBERED_WRITERS,
      );
    }
    return writer?.written;
  }

  noteScan({ background }: Occasion): void {
    this.hasScanned = true;
    this.background = background;
  }

  /** The actions here that could be behind a change which an overlapping workspace has found. */
  suspectsSince(moment: number, path: string): string[] {
    const running = [...this.open.values()].filter((writer) => {
      if (writer.named) return writer.named.has(path);
      const isServer = this.background.includes(writer.action.id);
      return !isServer || writer.written.has(path) || mentions(writer, path);
    });
    const ended = this.ended.filter(({ writer, at }) => at > moment && writer.written.has(path));
    return [...running, ...ended.map(({ writer }) => writer)].map(({ action }) => action.id);
  }

  /** Empty where the change is nobody's. */
  claim(path: string, occasion: Occasion): Claim[] {
    const writers = [...this.open.values()];
    const naming = writers.filter(({ named }) => named?.has(path));
    if (naming.length > 0) {
      // An edit may wait minutes at its client's prompt, while an undo checks each file it writes.
      return this.shareAmong(naming, (writer) =>
        writer.action.kind === 'undo' ? undefined : this.doubtAlone(writer, path, occasion),
      );
    }
    const commands = writers.filter(({ named }) => named === undefined);
    if (commands.length === 0) this.noteOutsideWrite(path, occasion.now);
    const isInBackground = ({ action }: Writer): boolean =>
      occasion.background.includes(action.id) && action.id !== occasion.ending;
    // A server is a suspect only for a file that it wrote before, or that its command names.
    const suspects = commands.filter(
      (writer) => !isInBackground(writer) || writer.written.has(path) || mentions(writer, path),
    );
    const hasForeground = commands.some((writer) => !isInBackground(writer));
    return this.shareAmong(hasForeground ? suspects : commands, (writer) =>
      this.doubtAlone(writer, path, occasion),
    );
  }

  private shareAmong(
    writers: Writer[],
    doubtAlone: (writer: Writer) => string | undefined,
  ): Claim[] {
    return writers.map((writer) => {
      const others = writers.filter((other) => other !== writer).map(({ action }) => action.id);
      const doubt =
        others.length > 0 ? `${others.join(', ')} ran at the same time` : doubtAlone(writer);
      return { writer, doubt };
    });
  }

  private doubtAlone(writer: Writer, path: string, occasion: Occasion): string | undefined {
    const { now, background } = occasion;
    const [unrecorded] = this.unrecorded;
    if (writer.isOrphan) return 'Watchdeck was not running for a time';
    if (unrecorded !== undefined) return `${unrecorded} ran at the same time`;
    if (now - writer.action.at < TIME_TO_SAVE_MS) return undefined;
    if (now - (this.writtenOutside.get(path) ?? -Infinity) < RECENTLY_MS) {
      return 'somebody outside Watchdeck was editing this file';
    }
    if (!background.includes(writer.action.id) || mentions(writer, path)) return undefined;
    return 'it ran in the background, while anybody could write';
  }

  private noteOutsideWrite(path: string, now: number): void {
    // The first scan finds every file, which says nothing of who is at work.
    if (!this.hasScanned) return;
    if (this.writtenOutside.size >= MAX_REMEMBERED_PATHS) this.writtenOutside.clear();
    this.writtenOutside.set(path, now);
  }
}
