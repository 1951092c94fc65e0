import { actions } from './actions';

/** Storage format 2, one part for each subject. */
export const secondFormat = [actions].join('');
