import { delimiter, isAbsolute, resolve } from 'node:path';
import type { Rule } from '@shared/rule';
import type { Services } from '../../base/services';
import { analyze } from '../../base/shell-syntax/analyze';
import { unreadableScript } from '../../base/shell-syntax/parser';
import type { Script } from '../../base/shell-syntax/script';
import { protectedPaths } from '../sandbox/protected-paths';
import { checkUnmoved, entryAt, isWithin, realPathOf } from '../sandbox/real-path';
import { tempFolderOf } from '../sandbox/session-folders';
import { type GitStepPlan, planGit } from './git-plan';
import { PathGrants } from './path-grants';
import type { Entry } from './rule-book';
import { NO_SECRETS, type SecretNeeds } from './secret-needs';
import { type Step, stepsOf } from './steps';
import type { Subject } from './verdict';

/** A subject and the facts that judging it needs. What costs a look at the disk is found on demand. */
export class Case {
  readonly script: Script;
  readonly steps: Step[];
  readonly home: string;
  /** The rules that bore on the verdict. */
  readonly used = new Set<Rule>();
  private grantResolver: PathGrants | undefined;
  private plannedGit: GitStepPlan[] | undefined;
  private readonly shadowed = new Map<string, boolean>();

  constructor(
    readonly subject: Subject,
    private readonly entries: readonly Entry[],
    private readonly services: Pick<Services, 'places' | 'config'>,
    readonly secrets: SecretNeeds = NO_SECRETS,
  ) {
    this.home = services.places.home;
    this.script =
      subject.dialect === 'posix'
        ? analyze(subject.command)
        : unreadableScript('it is not POSIX shell text');
    this.steps = stepsOf(this.script.commands, subject.cwd, this.home);
  }

  get pathGrants(): PathGrants {
    if (this.grantResolver === undefined) {
      const { workspace } = this.subject.session;
      checkUnmoved('The workspace', workspace);
      const protection = protectedPaths(this.services, workspace, this.subject.env);
      this.grantResolver = new PathGrants(workspace, protection);
    }
    return this.grantResolver;
  }

  /** What each of the line's git commands will need. */
  get gitPlan(): GitStepPlan[] {
    this.plannedGit ??= planGit(this.steps, this.home);
    return this.plannedGit;
  }

  /** The session's private temp folder. */
  get temp(): string {
    return tempFolderOf(this.services.places, this.subject.session.id);
  }

  rules<Action extends Rule['action']>(action: Action): Entry<Rule & { action: Action }>[] {
    return this.entries.filter(
      (entry): entry is Entry<Rule & { action: Action }> => entry.rule.action === action,
    );
  }

  /** Whether PATH leads the command's name to a file that the agent could have written. */
  isShadowed(step: Step): boolean {
    const name = step.words[0]?.text;
    if (name === undefined || name.includes('/')) return false;
    const key = `${name}/${step.folder}`;
    const isShadowed = this.shadowed.get(key) ?? this.lookUp(name, step.folder);
    this.shadowed.set(key, isShadowed);
    return isShadowed;
  }

  private lookUp(name: string, cwd: string | undefined): boolean {
    const writable = [this.subject.session.workspace, this.services.places.cache];
    for (const folder of (this.subject.env.PATH ?? '').split(delimiter)) {
      if (!isAbsolute(folder) && cwd === undefined) return true;
      const file = resolve(cwd ?? '/', folder, name);
      if (entryAt(file)?.isDirectory() !== false) continue;
      const spellings = [file, realPathOf(file)];
      const isWritable = writable.some((root) => spellings.some((path) => isWithin(path, root)));
      return isWritable || !isAbsolute(folder);
    }
    return false;
  }
}
