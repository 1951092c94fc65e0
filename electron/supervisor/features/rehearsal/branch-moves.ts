import type { FileChange } from '@shared/rehearsal';

const MAX_SENTENCES = 20;
const BRANCH_LOG = /(?:^|\/)\.git\/logs\/refs\/heads\/(.+)$/;
/** A line that was added to a reflog: the new commit, and after a tab what git did. */
const ADDED_ENTRY = /^\+[\da-f]+ ([\da-f]{7})[\da-f]* [^\t]*\t(.*)$/gm;

function sentenceFor(branch: string, commit: string, what: string): string {
  const [, variant, subject] = /^commit(?: \((\w+)\))?: (.*)$/.exec(what) ?? [];
  if (subject === undefined) return `Moves ${branch} to ${commit} (${what}).`;
  return variant === 'amend'
    ? `Replaces the last commit on ${branch} with "${subject}".`
    : `Makes the commit "${subject}" on ${branch}.`;
}

/** Reads what a rehearsal did to branches from the changes to their reflogs. No git is run. */
export function branchMoves(changes: FileChange[]): string[] {
  const sentences = changes.flatMap(({ kind, path, diff = '' }) => {
    const branch = BRANCH_LOG.exec(path)?.[1];
    if (branch === undefined) return [];
    if (kind === 'deleted') return [`Deletes the branch ${branch}.`];
    return [...diff.matchAll(ADDED_ENTRY)].map(([, commit = '', what = '']) =>
      sentenceFor(branch, commit, what),
    );
  });
  return sentences.slice(0, MAX_SENTENCES);
}
