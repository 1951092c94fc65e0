/** The inbox items that outlive a restart. */
export const inbox = `
CREATE TABLE inbox_items (id TEXT PRIMARY KEY, facts TEXT NOT NULL) STRICT;
`;
