import { constants } from 'node:os';
import { relative } from 'node:path';
import { log } from '../../base/runtime/log';
import { clientFilePowers } from '../../engine/sandbox/client-powers';
import { readGitFile } from '../../engine/sandbox/git-config';
import type { Power } from '../../engine/sandbox/powers';
import type { ChangeCards, GuardedChange } from './change-cards';
import { LEAVE_TO_KERNEL } from './held-calls';
import type { IncomingSettings } from './incoming-settings';

const COMMIT_ID = /^[\da-f]{40,64}$/;

/** Asks before a line checks out agent settings that can run a program. */
export class CheckoutGate {
  private readonly allowed: GuardedChange['files'] = [];

  constructor(
    private readonly incoming: IncomingSettings,
    private readonly workspace: string,
    private readonly cards: ChangeCards,
    private readonly watch: { expect(path: string, powers: Power[]): void },
  ) {}

  get heldRefs(): string[] {
    return this.incoming.fetchedRefs;
  }

  /** For the commits that are there already. Rejects where the operator refuses. */
  async askInAdvance(signal: AbortSignal): Promise<void> {
    const refusal = await this.refusalOf(this.incoming.change, signal);
    if (refusal) throw new Error(refusal);
  }

  /** Tells the watch on protected files, which would otherwise ask a second time. */
  announceAllowed(): void {
    for (const { path, after } of this.allowed) {
      this.watch.expect(path, clientFilePowers(relative(this.workspace, path), after));
    }
  }

  /** For a commit that has just been fetched. A refusal fails the fetch, and so the pull. */
  async answerRefUpdate(ref: string, signal: AbortSignal): Promise<number> {
    const commit = this.heldRefs.includes(ref) ? readGitFile(`${ref}.lock`).trim() : '';
    if (!COMMIT_ID.test(commit)) return LEAVE_TO_KERNEL;
    try {
      const refusal = await this.refusalOf(await this.incoming.changeAt(commit), signal);
      if (refusal === undefined) {
        this.announceAllowed();
        return LEAVE_TO_KERNEL;
      }
      this.cards.tell(`The fetch was stopped. ${refusal}`);
    } catch (error) {
      log.warn(`The commit for ${ref} could not be judged`, error);
    }
    return constants.errno.EPERM;
  }

  private async refusalOf(
    change: GuardedChange | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const isAllowed = ({ path, after }: GuardedChange['files'][number]): boolean =>
      this.allowed.some((file) => file.path === path && file.after === after);
    if (change === undefined || change.files.every(isAllowed)) return undefined;
    const refusal = await this.cards.refusalOf(change, signal);
    if (refusal) return `The line would ${change.summary}. ${refusal}`;
    this.allowed.push(...change.files);
    return undefined;
  }
}
