import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { Database } from './database';
import { EnvironmentStore } from './environment-store';
import { migrate } from './migrate';
import { migrations } from './migrations';

test('an upgrade leaves no readable environment, in free pages or in its backup', () => {
  const { home, remove } = createScratch();
  onTestFinished(remove);
  const path = join(home, 'watchdeck.db');
  const environment = { PASSWORD: 'made-up-value '.repeat(5000) };
  const earlier = new Sqlite(path);
  migrate(earlier, migrations.slice(0, 1));
  const insert = earlier.prepare(
    "INSERT INTO sessions (id, workspace, facts, environment) VALUES (?, '/', '{}', ?)",
  );
  for (const id of ['open', 'closed']) insert.run(id, JSON.stringify(environment));
  earlier.exec("UPDATE sessions SET environment = NULL WHERE id = 'closed'").close();

  const database = Database.open(path);
  onTestFinished(() => database.close());
  expect(new EnvironmentStore(database, home).get('open')).toEqual(environment);
  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== 'backups',
  );
  expect(files).toContain('backups/format-1.db');
  expect(files.filter((name) => readFileSync(join(home, name)).includes('made-up-value'))).toEqual(
    [],
  );
});
