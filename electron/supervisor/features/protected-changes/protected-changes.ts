import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { Hint } from '@shared/execution';
import { randomId } from '../../base/runtime/ids';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { InboxItems } from '../../engine/approvals/inbox-items';
import type { ChangeWatcher } from '../../engine/executions/steps';
import { type Power, runsProgram } from '../../engine/sandbox/powers';
import { entryAt } from '../../engine/sandbox/real-path';
import type { WatchPlan } from '../../engine/sandbox/watch-plan';
import type { Sessions } from '../../engine/sessions/sessions';
import { ChangeItems } from './change-items';
import { Leftovers } from './leftovers';
import { type Content, stampOf } from './survey';
import { isUntracked } from './tracked';
import { type Change, storedWatchSchema, Watch } from './watch';

/** Polling loses nothing, where file events miss new folders and overflow in silence. */
const POLL_MS = 500;
/** A file that changes while it is judged is judged again, but not for ever. */
const MAX_ROUNDS = 3;
const MAX_HINTS = 5;

/**
 * Watches, while a confined command runs, the files that its mounts cannot protect. A change that
 * can run a program or widen permissions goes to the inbox. Only an untracked file that would run
 * a program is set aside unasked.
 */
export class ProtectedChanges implements ChangeWatcher {
  private readonly items: ChangeItems;
  private readonly leftovers: Leftovers;
  /** Each watch has a file here, from which the next supervisor checks it after a crash. */
  private readonly watchFolder: string;
  private readonly watches = new Map<Watch, string>();
  /** How many polls lie between two surveys of a watch. */
  private readonly periods = new WeakMap<Watch, number>();
  private polls = 0;
  private work: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    private readonly services: Pick<Services, 'places' | 'alerts'>,
    inbox: InboxItems,
    private readonly sessions: Pick<Sessions, 'get' | 'recent'>,
  ) {
    const folder = join(services.places.state, 'protected-changes');
    this.items = new ChangeItems(folder, inbox);
    this.items.wrote.on(({ path, content }) => this.note(path, content));
    this.leftovers = new Leftovers(folder, this.items);
    // The released version's name for it, so that its last watches are checked too.
    this.watchFolder = join(services.places.state, 'tripwires');
    mkdirSync(this.watchFolder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.watchFolder)) this.recover(join(this.watchFolder, name));
    this.attempt(() => {
      for (const { workspace } of sessions.recent()) this.leftovers.offer(workspace);
      this.items.closeOutdated();
    });
  }

  watch(sessionId: string, plan: WatchPlan, everyMs = POLL_MS): () => Promise<Hint[]> {
    this.attempt(() => this.leftovers.offer(this.sessions.get(sessionId).workspace));
    if (plan.names.length + plan.folders.length === 0) return async () => [];
    const watch = Watch.start(sessionId, plan);
    const file = join(this.watchFolder, randomId(12));
    this.save(watch, file);
    this.watches.set(watch, file);
    this.periods.set(watch, Math.ceil(everyMs / POLL_MS));
    this.pollLater();
    return () => this.end(watch, file);
  }

  /** For a file or folder that the operator has allowed. Call it right after writing there. */
  accept(path: string): void {
    for (const [watch, file] of this.watchesOf(path)) {
      watch.accept(path);
      this.attempt(() => this.save(watch, file));
    }
  }

  /** For content that the operator has allowed, and that a running command is about to write. */
  expect(path: string, powers: Power[]): void {
    for (const [watch] of this.watchesOf(path)) watch.expect(path, powers);
  }

  /** Resolves once the changes that have been noticed so far are dealt with. */
  settled(): Promise<void> {
    return this.work;
  }

  dispose(): Promise<void> {
    this.isDisposed = true;
    clearTimeout(this.timer);
    return this.work;
  }

  private recover(file: string): void {
    try {
      const watch = Watch.from(storedWatchSchema.parse(JSON.parse(readFileSync(file, 'utf8'))));
      this.watches.set(watch, file);
      void this.end(watch, file);
    } catch {
      // Cut short by a crash, which was before its command started.
      rmSync(file, { force: true });
    }
  }

  private save(watch: Watch, file: string): void {
    mkdirSync(this.watchFolder, { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(watch.toStored()));
  }

  private async end(watch: Watch, file: string): Promise<Hint[]> {
    await this.check(watch);
    this.watches.delete(watch);
    rmSync(file, { force: true });
    return watch.hints;
  }

  private pollLater(): void {
    if (this.timer !== undefined || this.isDisposed || this.watches.size === 0) return;
    this.timer = setTimeout(() => void this.poll(), POLL_MS).unref();
  }

  private async poll(): Promise<void> {
    this.polls += 1;
    if (!this.isDisposed) this.attempt(() => this.items.closeOutdated());
    for (const watches of this.dueByScope()) {
      for (const watch of this.withNews(watches)) {
        // It may have ended while an earlier one was checked.
        if (!this.isDisposed && this.watches.has(watch)) await this.check(watch);
      }
      // Many workspaces at once must not hold the main thread for all of their surveys.
      await new Promise(setImmediate);
    }
    this.timer = undefined;
    this.pollLater();
  }

  private dueByScope(): Iterable<Watch[]> {
    const groups = new Map<string, Watch[]>();
    for (const watch of this.watches.keys()) {
      if (this.polls % (this.periods.get(watch) ?? 1) !== 0) continue;
      groups.set(watch.scope, [...(groups.get(watch.scope) ?? []), watch]);
    }
    return groups.values();
  }

  /** One survey serves a whole scope, so that idle servers and monitors cost no more than one. */
  private withNews(watches: Watch[]): Watch[] {
    try {
      const sightings = watches[0]?.survey() ?? new Map();
      return watches.filter((watch) => !watch.knowsAll(sightings));
    } catch {
      // Each then makes its own survey, and reports it if that fails too.
      return watches;
    }
  }

  /** Changes are dealt with one at a time, as several commands may see the same one. */
  private async check(watch: Watch): Promise<void> {
    this.attempt(() => this.items.closeOutdated());
    if (this.changesOf(watch).length === 0) return;
    this.work = this.work.then(async () => {
      for (let round = 1; round <= MAX_ROUNDS; round += 1) {
        for (const change of this.changesOf(watch)) {
          await this.handle(watch, change, round === MAX_ROUNDS).catch((error) =>
            this.report(error),
          );
        }
      }
    });
    await this.work;
  }

  private changesOf(watch: Watch): Change[] {
    try {
      return watch.changes();
    } catch (error) {
      // A file that goes between two looks at it ends a survey, and the next one starts afresh.
      log.warn(`A survey of protected files failed: ${messageOf(error)}`);
      return this.attempt(() => watch.changes()) ?? [];
    }
  }

  private async handle(watch: Watch, change: Change, isLastRound: boolean): Promise<void> {
    const { sighting, before, after, powers } = change;
    const { path } = sighting.place;
    // An earlier version that could not be put back would be lost.
    const isReversible = before === undefined || (before.text ?? before.link) !== undefined;
    const movesIt = runsProgram(powers) && isReversible && (await isUntracked(path));
    const hasChangedAgain = runsProgram(powers) && stampOf(entryAt(path)) !== after.stamp;
    if (hasChangedAgain && !isLastRound) return;
    if (movesIt && this.attempt(() => this.setAside(watch, change))) return;
    this.note(path, after);
    this.items.ask(watch.sessionId, change);
    this.hint(
      path,
      'can run a program or widen permissions. The operator is asked whether it stays.',
    );
  }

  private setAside(watch: Watch, change: Change): true {
    this.items.setAside(watch.sessionId, change);
    this.hint(
      change.sighting.place.path,
      'would run a program outside the sandbox, so it was set aside. The operator can restore it. Do not write it again.',
    );
    return true;
  }

  private watchesOf(path: string): [Watch, string][] {
    return [...this.watches].filter(([watch]) => watch.covers(path));
  }

  private note(path: string, content: Content | undefined): void {
    // A restored folder has many files, each of which the watches know apart.
    if (content?.stamp === '' && entryAt(path)?.isDirectory()) this.accept(path);
    for (const [watch, file] of this.watchesOf(path)) {
      watch.note(path, content);
      this.attempt(() => this.save(watch, file));
    }
  }

  private hint(path: string, predicate: string): void {
    for (const [{ hints }] of this.watchesOf(path)) {
      const text = `${path} was written while this command ran. It ${predicate}`;
      const isNew = hints.every((hint) => hint.text !== text);
      if (isNew && hints.length < MAX_HINTS) hints.push({ kind: 'protected_path', text });
    }
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.report(error);
      return undefined;
    }
  }

  private report(error: unknown): void {
    const text = `A protected file could not be checked or moved: ${messageOf(error)}`;
    this.services.alerts.raise({
      id: 'protected-changes',
      severity: 'warning',
      text,
      in_inbox: true,
    });
  }
}
