/** What each removed task did, which tells its return from a new task of its name. */
export const removedTasks = `
CREATE TABLE removed_tasks (task TEXT PRIMARY KEY, work TEXT NOT NULL) STRICT;
`;
