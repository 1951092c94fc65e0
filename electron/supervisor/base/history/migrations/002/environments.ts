/** SQL cannot encrypt, so this asks `EnvironmentStore` to seal what format 1 stored. */
export const environments = `
INSERT INTO flags SELECT 'plain_environments' WHERE EXISTS (SELECT 1 FROM sessions);
`;
