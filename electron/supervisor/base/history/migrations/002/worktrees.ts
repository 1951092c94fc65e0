/** The git worktrees that Watchdeck made, which are the only ones that it removes. */
export const worktrees = `
CREATE TABLE worktrees (path TEXT PRIMARY KEY, facts TEXT NOT NULL) STRICT;
`;
