import type { Hint } from '@shared/execution';
import { z } from 'zod';
import { addedPowers, type Power } from '../../engine/sandbox/powers';
import { isWithin } from '../../engine/sandbox/real-path';
import { type WatchPlan, watchPlanSchema } from '../../engine/sandbox/watch-plan';
import { isClosed } from './places';
import { type Content, type Sighting, Survey } from './survey';

/** File times lag the clock by up to one tick of the kernel's. */
const FILE_TIME_LAG_MS = 20;
const MAX_REMEMBERED_FILES = 5000;

export const contentSchema = z.object({
  stamp: z.string(),
  powers: z.array(z.object({ kind: z.enum(['runs', 'widens']), what: z.string() })),
  text: z.string().optional(),
  mode: z.number().optional(),
  link: z.string().optional(),
});

/** A watch as it is kept on disk. The released version wrote its session and names alone. */
export const storedWatchSchema = watchPlanSchema.omit({ names: true }).extend({
  session_id: z.string(),
  tripwires: watchPlanSchema.shape.names,
  since: z.number().default(0),
  known: z.record(z.string(), contentSchema).default({}),
});
type StoredWatch = z.infer<typeof storedWatchSchema>;

/** A file that can do something which it could not when the command started. */
export interface Change {
  sighting: Sighting;
  before: Content | undefined;
  after: Content;
  powers: Power[];
}

/** So that a launch reads and parses only the files that changed since the last one. */
const remembered = new Map<string, Content>();

function contentOf(sighting: Sighting): Content {
  const { path } = sighting.place;
  const known = remembered.get(path);
  if (known?.stamp === sighting.stamp && known.text !== undefined) return known;
  const content = sighting.read();
  if (remembered.size >= MAX_REMEMBERED_FILES) remembered.clear();
  remembered.set(path, content);
  return content;
}

/** What one command could change, and what lay there when it was last looked at. */
export class Watch {
  readonly hints: Hint[] = [];
  /** The same for watches that look at the same places. */
  readonly scope: string;

  private constructor(
    readonly sessionId: string,
    private readonly plan: WatchPlan,
    private readonly since: number,
    private readonly known: Map<string, Content>,
  ) {
    this.scope = JSON.stringify(plan);
  }

  static start(sessionId: string, plan: WatchPlan): Watch {
    const watch = new Watch(sessionId, plan, Date.now() - FILE_TIME_LAG_MS, new Map());
    // The other names were missing a moment ago.
    const names = plan.names.filter((name) => name.is_opened);
    for (const [path, sighting] of new Survey({ ...plan, names }).all()) {
      watch.known.set(path, contentOf(sighting));
    }
    return watch;
  }

  static from({ session_id, tripwires, since, known, ...plan }: StoredWatch): Watch {
    return new Watch(
      session_id,
      { ...plan, names: tripwires },
      since,
      new Map(Object.entries(known)),
    );
  }

  toStored(): StoredWatch {
    const { names, ...plan } = this.plan;
    // Without the texts, which would make each launch write them all.
    const known = [...this.known].map(([path, content]) => [path, { ...content, text: undefined }]);
    const { sessionId: session_id, since } = this;
    return { ...plan, session_id, since, tripwires: names, known: Object.fromEntries(known) };
  }

  covers(path: string): boolean {
    const { names, folders } = this.plan;
    if (names.some((name) => isWithin(path, name.path) || isWithin(name.path, path))) return true;
    return folders.some((folder) => isWithin(path, folder)) && !isClosed(this.plan, path);
  }

  /** Takes this for what lies at a path, so that only a further change is reported. */
  note(path: string, content: Content | undefined): void {
    if (content === undefined) this.known.delete(path);
    else this.known.set(path, content);
  }

  /** Takes all that now lies at or inside a path as known. */
  accept(path: string): void {
    for (const [file, sighting] of this.survey()) {
      if (isWithin(file, path)) this.known.set(file, sighting.read());
    }
  }

  /** Lets a file gain these powers, when it is next written. */
  expect(path: string, powers: Power[]): void {
    const known = this.known.get(path) ?? { stamp: '', powers: [] };
    this.known.set(path, { ...known, powers: [...known.powers, ...powers] });
  }

  survey(): Map<string, Sighting> {
    return new Survey(this.plan).all();
  }

  /** Whether a survey of its scope found every file as this watch last saw it. */
  knowsAll(sightings: Map<string, Sighting>): boolean {
    return [...sightings].every(([path, { stamp }]) => this.known.get(path)?.stamp === stamp);
  }

  /** A change is given again and again until it is noted. */
  changes(): Change[] {
    const changes: Change[] = [];
    for (const [path, sighting] of this.survey()) {
      const before = this.known.get(path);
      if (before?.stamp === sighting.stamp) continue;
      const after = sighting.read();
      // An old file that the search only now reaches, as its project was moved.
      const isOld = before === undefined && (sighting.arrivedAt ?? Infinity) < this.since;
      const powers = isOld ? [] : addedPowers(before?.powers ?? [], after.powers);
      if (powers.length > 0) changes.push({ sighting, before, after, powers });
      // A file that is rewritten is empty for a moment, and must not lose its known powers by that.
      else if (before === undefined || after.text !== '') this.known.set(path, after);
    }
    return changes;
  }
}
