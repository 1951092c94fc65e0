import { join } from 'node:path';
import { SECOND_MS } from '@shared/display/quantities';
import { messageOf } from '@shared/errors';
import type { ActionRecord } from '../../base/history/checkpoints/action-store';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import { findRepository } from '../../engine/sandbox/git-repository';
import { protectedPaths } from '../../engine/sandbox/protected-paths';
import { isWithin } from '../../engine/sandbox/real-path';
import { holdsHome } from '../../engine/sessions/sessions';
import { describeHeadMove, readHead } from './git-head';
import type { Visit } from './recorder/messages';
import type { RecorderLink } from './recorder-link';

const NOT_READY = 'the workspace was still being captured';
const FAILURE_ALERT = 'checkpoint-failed';

export type ActionDraft = Omit<ActionRecord, 'at'>;

/** An action between its two checkpoints. */
export interface OpenAction {
  /** Never rejects. Once the action may write, gives the reason where it has no checkpoint. */
  begun: Promise<string | undefined>;
  /** Never rejects. Gives the reason where its changes could not be recorded. */
  end(stays?: string[]): Promise<string | undefined>;
}

interface WorkspaceFacts {
  holdsHome: boolean;
  sealed: string[];
  /** How many beginnings are overdue. While any is, nothing else waits there. */
  overdue: number;
}

/** Takes the checkpoints around an action, and never holds the action up for long. */
export class Checkpoints {
  private readonly facts = new Map<string, WorkspaceFacts>();
  /** For each open action, its workspace and whether its call has returned. */
  private readonly open = new Map<string, { root: string; isInBackground(): boolean }>();

  constructor(
    private readonly services: Services,
    private readonly link: RecorderLink,
  ) {
    services.config.changed.on(() => this.facts.clear());
  }

  /** Why nothing is recorded in this workspace, if so. */
  obstacle(root: string): string | undefined {
    if (!this.services.config.current.checkpoints.enabled) return 'checkpoints are turned off';
    return this.factsOf(root).holdsHome ? 'its workspace holds the home folder' : undefined;
  }

  visit(root: string): Visit {
    const background = [...this.open]
      .filter(([, action]) => action.root === root && action.isInBackground())
      .map(([id]) => id);
    return { root, now: this.services.clock.now(), sealed: this.factsOf(root).sealed, background };
  }

  /** Starts a workspace's first capture, so that its first command need not wait for it. */
  warmUp(root: string): void {
    if (this.obstacle(root) !== undefined) return;
    this.link.call('capture', this.visit(root)).catch((error) => log.warn(messageOf(error)));
  }

  begin(draft: ActionDraft, isInBackground = (): boolean => false): OpenAction {
    const root = draft.workspace;
    const obstacle = this.obstacle(root);
    if (obstacle !== undefined) {
      return { begun: Promise.resolve(obstacle), end: async () => undefined };
    }
    const visit = this.visit(root);
    const asked = this.failureOf(root, this.link.call('begin', visit, { ...draft, at: visit.now }));
    const begun = this.orTooLate(root, asked, NOT_READY).then((missing) => {
      // It may have been cancelled while it waited.
      const isAbandoned = missing === NOT_READY && this.open.has(draft.id);
      if (isAbandoned) this.link.notify('abandon', visit, draft.id, NOT_READY);
      return missing;
    });
    return { ...this.resume(draft, isInBackground), begun };
  }

  /** For an action that the recorder has already. */
  resume(
    { id, workspace: root }: Pick<ActionDraft, 'id' | 'workspace'>,
    isInBackground: () => boolean,
  ): OpenAction {
    this.open.set(id, { root, isInBackground });
    const repository = findRepository(root);
    const head = repository && readHead(repository);
    const end = (effects: string[] = []): Promise<string | undefined> => {
      const visit = this.visit(root);
      this.open.delete(id);
      const move = head && describeHeadMove(head, readHead(repository));
      const stays = move ? [move, ...effects] : effects;
      const gitObjects = repository && join(repository.commonDir, 'objects');
      const ended = this.failureOf(root, this.link.call('end', visit, id, { stays, gitObjects }));
      // A summary that comes too late is added to the record then.
      return this.orTooLate(root, ended, undefined);
    };
    return { begun: Promise.resolve(undefined), end };
  }

  release(root: string): void {
    this.facts.delete(root);
    this.link.notify('release', root);
  }

  private factsOf(root: string): WorkspaceFacts {
    let facts = this.facts.get(root);
    if (facts === undefined) {
      const { sealed, unreadable } = protectedPaths(this.services, root);
      facts = {
        holdsHome: holdsHome(root, this.services.places.home),
        sealed: [...sealed, ...unreadable].filter((path) => isWithin(path, root)),
        overdue: 0,
      };
      this.facts.set(root, facts);
    }
    return facts;
  }

  private async failureOf(root: string, call: Promise<void>): Promise<string | undefined> {
    const { alerts } = this.services;
    const id = `${FAILURE_ALERT} ${root}`;
    try {
      await call;
      alerts.clear(id);
      return undefined;
    } catch (error) {
      const text = `Commands in ${root} run with no checkpoint: ${messageOf(error)}.`;
      alerts.raise({ id, severity: 'warning', text });
      return messageOf(error);
    }
  }

  private orTooLate<Value>(root: string, work: Promise<Value>, fallback: Value): Promise<Value> {
    const { clock, config } = this.services;
    const facts = this.factsOf(root);
    return new Promise((resolve) => {
      const giveUp = (): void => {
        facts.overdue += 1;
        void work.then(() => {
          facts.overdue -= 1;
        });
        resolve(fallback);
      };
      if (facts.overdue > 0) return giveUp();
      const timer = clock.after(config.current.checkpoints.wait_seconds * SECOND_MS, giveUp);
      void work.then((value) => {
        timer.cancel();
        resolve(value);
      });
    });
  }
}
