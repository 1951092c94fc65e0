import { actions } from './actions';
import { environments } from './environments';
import { inbox } from './inbox';
import { quotes } from './quotes';
import { removedTasks } from './removed-tasks';
import { turns } from './turns';
import { worktrees } from './worktrees';

/** Storage format 2, one part for each subject. */
export const secondFormat = [
  // One a line, in the order in which they run.
  actions,
  inbox,
  worktrees,
  environments,
  removedTasks,
  turns,
  quotes,
].join('');
