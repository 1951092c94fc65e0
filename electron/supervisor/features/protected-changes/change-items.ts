import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { WatchdeckError } from '@shared/errors';
import type { ItemResponse } from '@shared/inbox';
import { z } from 'zod';
import { Emitter } from '../../base/runtime/emitter';
import { randomId } from '../../base/runtime/ids';
import type { InboxItems } from '../../engine/approvals/inbox-items';
import { withoutProgramSettings } from '../../engine/sandbox/git-powers';
import { entryAt } from '../../engine/sandbox/real-path';
import { moveAside, moveBack } from './moves';
import { type Content, stampOf } from './survey';
import { type Change, contentSchema } from './watch';
import { type ChangeItem, describePowers, diffOf, settingsOf } from './wording';

/** What answering an item needs, and the item does not show. */
const recordSchema = z.object({
  project: z.string(),
  content: contentSchema,
  /** What takes the file's place while it is aside. */
  replacement: contentSchema.optional(),
  /** For a file that is kept where commands can write it. */
  kept_stamp: z.string().optional(),
});
export type ChangeRecord = z.infer<typeof recordSchema>;

type Draft = Omit<ChangeItem, 'id' | 'created_at' | 'kind'>;

/** The earlier version, or for a new git configuration the part that its repository needs. */
function replacementFor({ sighting, before, after }: Change): Content | undefined {
  const { formerLink, place } = sighting;
  if (formerLink !== undefined) return { stamp: '', powers: [], link: formerLink };
  if (before?.text !== undefined || before?.link !== undefined) return before;
  if (place.role !== 'git-config' || after.text === undefined) return undefined;
  return { stamp: '', powers: [], text: withoutProgramSettings(after.text), mode: after.mode };
}

/** The inbox's items about protected files, and what Keep, Set aside and Restore do. */
export class ChangeItems {
  /** Gives what Watchdeck itself has just put at a path. */
  readonly wrote = new Emitter<{ path: string; content: Content | undefined }>();

  constructor(
    private readonly folder: string,
    private readonly items: InboxItems,
  ) {
    items.respondTo('protected_change', (response, item) => this.respond(response, item));
  }

  /** Leaves the file where it is, and asks. A new id keeps an answer from covering unseen content. */
  ask(sessionId: string, change: Change): void {
    const draft = this.draftOf(sessionId, change);
    const earlier = this.open().find(({ path, set_aside }) => path === draft.path && !set_aside);
    const record = this.recordOf(change);
    if (earlier) {
      // Setting it aside goes back to the last version that the operator had no question about.
      record.replacement = this.read(earlier.id)?.replacement;
      draft.diff = diffOf(record.replacement, change.after);
      draft.text = this.draftOf(sessionId, { ...change, powers: change.after.powers }).text;
      this.close(earlier.id);
    }
    this.post(draft, record);
  }

  setAside(sessionId: string, change: Change): void {
    this.moveAndOffer(this.draftOf(sessionId, change), this.recordOf(change));
  }

  post(draft: Draft, record: ChangeRecord): void {
    const id = this.items.postLasting({ kind: 'protected_change', ...draft });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.recordPath(id), JSON.stringify(record), { mode: 0o600 });
  }

  /** Closes the questions about files that have gone again, as after a switch back to a branch. */
  closeOutdated(): void {
    for (const { id, path, set_aside } of this.open()) {
      if (set_aside || entryAt(path)) continue;
      const record = this.read(id);
      // A project that was only moved still has the file.
      if (!record || record.content.stamp === 'missing' || !entryAt(record.project)) continue;
      this.close(id);
      this.wrote.emit({ path, content: undefined });
    }
  }

  private open(): ChangeItem[] {
    return this.items.list().filter((item) => item.kind === 'protected_change');
  }

  private draftOf(sessionId: string, { sighting, before, after, powers }: Change): Draft {
    const { path } = sighting.place;
    const verb = before || sighting.formerLink ? 'changed' : 'appeared';
    return {
      session_id: sessionId,
      path,
      text: `${path} ${verb} while a confined command ran, which may or may not have written it. It ${describePowers(powers)}`,
      diff: diffOf(before, after),
      settings_of: settingsOf(sighting),
    };
  }

  private recordOf(change: Change): ChangeRecord {
    const { sighting, after } = change;
    return { project: sighting.project, content: after, replacement: replacementFor(change) };
  }

  private moveAndOffer(draft: Draft, record: ChangeRecord): void {
    const { path } = draft;
    const kept = join(this.folder, 'kept', randomId(8), basename(path));
    moveAside(path, kept, record.replacement);
    this.wrote.emit({ path, content: record.replacement });
    if (entryAt(kept)) this.post({ ...draft, set_aside: kept }, record);
  }

  private respond({ verb }: ItemResponse, item: ChangeItem): void {
    const { id, created_at: _createdAt, ...draft } = item;
    const record = this.read(id) ?? { project: '', content: { stamp: '', powers: [] } };
    const isGone = !entryAt(item.path) && record.replacement?.link === undefined;
    if (verb === 'deny' && !isGone) this.moveAndOffer(draft, record);
    if (verb === 'approve' && item.set_aside) this.restore(item.path, item.set_aside, record);
    rmSync(this.recordPath(id), { force: true });
  }

  private restore(path: string, kept: string, record: ChangeRecord): void {
    if (record.kept_stamp !== undefined && record.kept_stamp !== stampOf(entryAt(kept))) {
      const message = `${kept} has changed since this item was made. Read it, and move it back yourself.`;
      throw new WatchdeckError('invalid_file', message);
    }
    moveBack(path, kept, record.replacement);
    this.wrote.emit({ path, content: record.content });
  }

  private close(id: string): void {
    this.items.close(id);
    rmSync(this.recordPath(id), { force: true });
  }

  private recordPath(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  private read(id: string): ChangeRecord | undefined {
    try {
      return recordSchema.parse(JSON.parse(readFileSync(this.recordPath(id), 'utf8')));
    } catch {
      // The disk was full. The file can still be moved, with nothing put in its place.
      return undefined;
    }
  }
}
