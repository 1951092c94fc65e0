/** Where a tool's result quoted output, which the spool alone now keeps. Older results are whole. */
export const quotes = `
ALTER TABLE tool_records ADD COLUMN quotes TEXT;
`;
