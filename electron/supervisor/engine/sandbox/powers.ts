/** One thing that a file's content can make git or an agent client do outside the sandbox. */
export interface Power {
  /** `widens` also stands for content that cannot be judged, or that can change unseen. */
  kind: 'runs' | 'widens';
  /** The setting with its value, so that an old power can be told from a new one. */
  what: string;
}

export function runs(what: string): Power {
  return { kind: 'runs', what };
}

export function widens(what: string): Power {
  return { kind: 'widens', what };
}

export function runsProgram(powers: readonly Power[]): boolean {
  return powers.some(({ kind }) => kind === 'runs');
}

/** The powers that a change brings. */
export function addedPowers(before: readonly Power[], after: readonly Power[]): Power[] {
  const known = new Set(before.map(({ what }) => what));
  return after.filter(({ what }) => !known.has(what));
}
