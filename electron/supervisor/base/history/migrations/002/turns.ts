/** History pages through the events about turns without reading those about commands. */
export const turns = `
CREATE INDEX turn_events ON transcript_events (id)
  WHERE detail ->> 'kind' IN ('prompt', 'turn_end', 'edit', 'lookup', 'asked', 'undo');
CREATE INDEX decisions_by_file_call
  ON decisions (coalesce(facts ->> '$.action.edit_id', facts ->> '$.action.lookup_id'))
  WHERE execution_id IS NULL;
`;
