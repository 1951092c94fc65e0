/** "WDCK" in the file's header, which tells this database from another program's. */
export const APPLICATION_ID = 0x5744434b;

/** Storage format 1. A column holds a fact that queries filter on; the rest are JSON in `facts`. */
export const initialSchema = `
PRAGMA application_id = ${APPLICATION_ID};

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  workspace TEXT NOT NULL,
  closed_at INTEGER,
  facts TEXT NOT NULL,
  environment TEXT
) STRICT;
CREATE INDEX sessions_by_closing ON sessions (closed_at);
CREATE INDEX sessions_by_origin ON sessions (facts ->> 'task' IS NOT NULL, closed_at);

-- What finds a session again: a folder for the command line, a client's conversation or a launch.
CREATE TABLE session_keys (
  key TEXT PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX session_keys_by_session ON session_keys (session_id);

CREATE TABLE task_progress (task TEXT PRIMARY KEY, facts TEXT NOT NULL) STRICT;
CREATE TABLE task_runs (
  id INTEGER PRIMARY KEY,
  task TEXT NOT NULL,
  slot INTEGER,
  status TEXT NOT NULL,
  facts TEXT NOT NULL
) STRICT;
CREATE INDEX task_runs_by_task ON task_runs (task);
CREATE INDEX task_runs_unfinished ON task_runs (id) WHERE status = 'running';
-- No slot gets two runs, whatever the clock does.
CREATE UNIQUE INDEX task_runs_by_slot ON task_runs (task, slot) WHERE status != 'skipped';

CREATE TABLE flags (name TEXT PRIMARY KEY) STRICT;

CREATE TABLE executions (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  -- No foreign key: its transcript event has one, and this would need an index of its own.
  session_id TEXT NOT NULL,
  state TEXT NOT NULL,
  outcome TEXT,
  created_at INTEGER NOT NULL,
  event_id INTEGER NOT NULL,
  -- How many bytes of the output its owner has been given.
  read_offset INTEGER NOT NULL DEFAULT 0,
  -- What an identical retry joins it by, from its card until its result has been delivered.
  retry_key TEXT,
  -- The size of its spool on the disk. Null until it is archived, a minute after it finishes.
  stored_bytes INTEGER,
  facts TEXT NOT NULL,
  command TEXT NOT NULL
) STRICT;
CREATE INDEX executions_by_retry_key ON executions (retry_key) WHERE retry_key IS NOT NULL;
CREATE INDEX executions_unfinished ON executions (position) WHERE state != 'finished';
CREATE INDEX executions_recent ON executions (position) WHERE stored_bytes IS NULL;
CREATE INDEX executions_with_output ON executions (position) WHERE stored_bytes > 0;

-- The next three tables hold archived executions only, so that no command pays for them.
CREATE VIRTUAL TABLE history_index USING fts5 (
  terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
);
-- Reading newest first decodes a whole page for each seek, so the pages are small.
INSERT INTO history_index (history_index, rank) VALUES ('pgsz', 500);
CREATE TABLE archived_output (bytes INTEGER NOT NULL) STRICT;
INSERT INTO archived_output VALUES (0);
-- What was asked for in each quarter of an hour.
CREATE TABLE periods (
  start INTEGER PRIMARY KEY,
  first_position INTEGER NOT NULL,
  last_position INTEGER NOT NULL,
  executions INTEGER NOT NULL,
  failures INTEGER NOT NULL
) STRICT;
CREATE VIEW all_periods AS SELECT * FROM periods UNION ALL
  SELECT created_at - created_at % 900000, position, position, 1, outcome IS 'failure'
  FROM executions INDEXED BY executions_recent WHERE stored_bytes IS NULL;

CREATE TABLE decisions (
  id INTEGER PRIMARY KEY,
  execution_id TEXT NOT NULL REFERENCES executions (id),
  facts TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_by_execution ON decisions (execution_id);

CREATE TABLE rules (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  facts TEXT NOT NULL
) STRICT;
-- Apart from the rules, because those of the configuration files are used too.
CREATE TABLE rule_uses (rule_id TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;

CREATE TABLE host_card_workspaces (workspace TEXT PRIMARY KEY) STRICT;

CREATE TABLE transcript_events (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions (id),
  owner TEXT NOT NULL,
  at INTEGER NOT NULL,
  parent_id INTEGER,
  detail TEXT NOT NULL
) STRICT;
CREATE INDEX transcript_events_by_session ON transcript_events (session_id);

CREATE TABLE tool_records (
  id INTEGER PRIMARY KEY,
  execution_id TEXT NOT NULL,
  owner TEXT NOT NULL,
  at INTEGER NOT NULL,
  tool TEXT NOT NULL,
  is_error INTEGER NOT NULL,
  input TEXT NOT NULL,
  result TEXT NOT NULL
) STRICT;
CREATE INDEX tool_records_by_execution ON tool_records (execution_id);

CREATE TABLE reminders (
  id TEXT PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions (id),
  owner TEXT NOT NULL,
  execution_id TEXT,
  due_at INTEGER NOT NULL,
  message TEXT NOT NULL
) STRICT;

CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL,
  owner TEXT NOT NULL,
  execution_id TEXT,
  wakes INTEGER NOT NULL,
  -- Whether a wake-up has named it.
  announced INTEGER NOT NULL DEFAULT 0,
  -- A sender's idempotency key.
  key TEXT,
  delivered_at INTEGER,
  facts TEXT NOT NULL
) STRICT;
CREATE INDEX notices_unread ON notices (session_id, owner) WHERE delivered_at IS NULL;
CREATE UNIQUE INDEX notices_by_key ON notices (session_id, key) WHERE key IS NOT NULL;
-- Sub-agents that have left, whose completions go to their parents.
CREATE TABLE departed_agents (
  session_id TEXT NOT NULL,
  owner TEXT NOT NULL,
  PRIMARY KEY (session_id, owner)
) STRICT;
`;
