import { actions } from './actions';
import { inbox } from './inbox';

/** Storage format 2, one part for each subject. */
export const secondFormat = [
  // One a line, in the order in which they run.
  actions,
  inbox,
].join('');
