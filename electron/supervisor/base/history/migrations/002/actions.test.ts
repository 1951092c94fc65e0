import { join } from 'node:path';
import { NO_GRANTS } from '@shared/boundary';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../../testing/scratch';
import { Database } from '../../database';
import { DecisionStore } from '../../decision-store';
import { ExecutionStore } from '../../execution-store';
import { migrate } from '../../migrate';
import { migrations } from '..';

const tier = 'workspace-write';
const paths = [{ access: 'write', path: '/srv/a', requested: '/srv/a', scope: 'tree' }];
const SCANNED = "Only the command's text was checked. What it runs has the user's full reach.";

function upgraded(sandbox: object) {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  const path = join(scratch.workspace, 'watchdeck.db');
  const old = new Sqlite(path);
  migrate(old, migrations.slice(0, 1));
  old
    .prepare(`INSERT INTO executions (id, session_id, state, created_at, event_id, facts, command)
      VALUES ('job', 'session', 'running', 0, 0, ?, 'make')`)
    .run(JSON.stringify({ sandbox }));
  old.exec(`INSERT INTO decisions (execution_id, facts) VALUES ('job', '{"by":"mode"}')`);
  old.close();
  const database = Database.open(path);
  onTestFinished(() => database.close());
  return database;
}

test.each([
  [
    { enforcement: 'full', network: ['example.test:443'], grants: paths },
    { confinement: 'kernel', grants: { network: ['example.test:443'], paths }, bypass: false },
  ],
  [
    { enforcement: 'partial', network: true, grants: [], caveat: "With the host's network, …" },
    { confinement: 'kernel', grants: { network: true, paths: [] }, bypass: false },
  ],
  [
    { enforcement: 'partial', network: true, grants: paths, caveat: SCANNED },
    { confinement: 'scan', grants: { network: false, paths }, bypass: false },
  ],
  [
    { enforcement: 'none', network: true, grants: [], bypass: true },
    { confinement: 'none', grants: NO_GRANTS, bypass: true },
  ],
])('a running job of format 1 gets the authority behind its report: %j', (report, authority) => {
  const database = upgraded({ tier, ...report });
  expect(new ExecutionStore(database).authority('job')).toEqual({ tier, ...authority });
  expect(new DecisionStore(database).ofExecution('job')).toEqual([{ by: 'mode' }]);
});

test('a decision needs no execution', () => {
  const database = upgraded({ tier, enforcement: 'full', network: false, grants: [] });
  new DecisionStore(database).add('session', { at: 1, verdict: 'deny', by: 'rule', reason: '' });
  const rows = database.all('SELECT session_id FROM decisions WHERE execution_id IS NULL');
  expect(rows).toEqual([{ session_id: 'session' }]);
});
