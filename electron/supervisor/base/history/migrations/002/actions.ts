/** A decision is about an action, which may have no execution, and an authority is stored. */
export const actions = `
CREATE TABLE action_decisions (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  execution_id TEXT REFERENCES executions (id),
  facts TEXT NOT NULL
) STRICT;
INSERT INTO action_decisions
  SELECT decisions.id, session_id, execution_id, decisions.facts
  FROM decisions JOIN executions ON executions.id = execution_id;
DROP TABLE decisions;
ALTER TABLE action_decisions RENAME TO decisions;
CREATE INDEX decisions_by_execution ON decisions (execution_id);

-- Null where it had finished under format 1.
ALTER TABLE executions ADD COLUMN authority TEXT;

-- Format 1 kept only the report. There, only a caveat tells the static scan from a partial sandbox.
UPDATE executions SET authority = (
  SELECT json_object(
    'tier', report ->> 'tier',
    'confinement', confinement,
    'grants', json_object(
      'network', json(iif(confinement = 'kernel', report -> 'network', 'false')),
      'paths', report -> 'grants'
    ),
    'bypass', json(coalesce(report -> 'bypass', 'false'))
  )
  FROM (
    SELECT facts -> 'sandbox' AS report, CASE
      WHEN facts ->> '$.sandbox.enforcement' = 'none' THEN 'none'
      WHEN facts ->> '$.sandbox.caveat' LIKE 'Only the command%' THEN 'scan'
      ELSE 'kernel'
    END AS confinement
  )
) WHERE state != 'finished';
`;
