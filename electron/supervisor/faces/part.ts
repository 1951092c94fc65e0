import type { Supervisor } from '../supervisor';

/** One of the supervisor's parts, with only the members that a face lets through. */
export type Part<Name extends keyof Supervisor, Member extends keyof Supervisor[Name]> = Pick<
  Supervisor[Name],
  Member
>;
