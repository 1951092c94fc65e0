import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { MIB } from '@shared/limits';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ManualClock } from '../../testing/manual-clock';
import { createScratch } from '../../testing/scratch';
import { Alerts } from '../runtime/alerts';
import { log } from '../runtime/log';
import { formatOf, migrate } from './migrate';
import { migrations } from './migrations';
import { DATABASE_FILE, openStateDatabase } from './state-database';

const PAGE_BYTES = 4096;

function stateFolder() {
  const scratch = createScratch();
  onTestFinished(() => scratch.remove());
  const folder = scratch.workspace;
  const path = join(folder, DATABASE_FILE);
  const open = () => {
    const alerts = new Alerts();
    const database = openStateDatabase(folder, alerts, new ManualClock());
    onTestFinished(() => database.close());
    return { database, said: () => alerts.list().map((alert) => alert.text) };
  };
  const fill = (bytes: number) => {
    const { database } = open();
    database.transaction(() => {
      for (let row = 0; row < bytes / 1000; row += 1) {
        database.run('INSERT INTO rules (id, facts) VALUES (?, ?)', `r${row}`, 'x'.repeat(1000));
      }
    });
    database.close();
  };
  return { folder, path, open, fill };
}

function wipeMiddle(path: string): void {
  const bytes = readFileSync(path);
  const middle = Math.floor(bytes.length / PAGE_BYTES / 2) * PAGE_BYTES;
  writeFileSync(path, bytes.fill(0xaa, middle, middle + 4 * PAGE_BYTES));
}

describe('a newer database', () => {
  test.each(['closed', 'crashed'])('is refused untouched, where it had %s', (fate) => {
    const newer = stateFolder();
    const { database } = newer.open();
    database.run(`PRAGMA user_version = ${migrations.length + 1}`);
    if (fate === 'closed') database.close();
    const { folder, open } = stateFolder();
    cpSync(newer.folder, folder, { recursive: true });
    const contents = () =>
      readdirSync(folder)
        .filter((name) => !name.endsWith('-shm'))
        .map((name) => [name, readFileSync(join(folder, name), 'base64')]);
    const before = contents();
    expect(open).toThrow(/storage format \d+.*Upgrade Watchdeck/);
    expect(contents()).toEqual(before);
  });
});

describe('a damaged database', () => {
  const harms: Record<string, (path: string) => void> = {
    overwritten: (path) => writeFileSync(path, 'not a database'),
    'cut short': (path) => truncateSync(path, 3 * PAGE_BYTES + 5),
    'wiped in the middle': wipeMiddle,
    emptied: (path) => truncateSync(path),
    "another program's": (path) => {
      rmSync(path);
      new Sqlite(path).exec('CREATE TABLE notes (text); PRAGMA user_version = 1').close();
    },
  };

  test.each(Object.keys(harms))('%s is set aside whole, and the app says where', (harm) => {
    const { folder, path, open, fill } = stateFolder();
    fill(MIB);
    mkdirSync(join(folder, 'spools'));
    writeFileSync(join(folder, 'spools', 'kept'), 'output');
    harms[harm](path);
    const damaged = readFileSync(path);
    const { database, said } = open();
    const aside = join(folder, 'damaged-2030-01-01');
    expect(said()).toEqual([expect.stringContaining(aside)]);
    expect(readFileSync(join(aside, DATABASE_FILE)).equals(damaged)).toBe(true);
    expect(readFileSync(join(aside, 'spools', 'kept'), 'utf8')).toBe('output');
    expect(database.all('SELECT * FROM rules')).toEqual([]);
  });

  test('never takes the place of an earlier one', () => {
    const { folder, path, open } = stateFolder();
    for (const text of ['first', 'second']) {
      writeFileSync(path, text);
      open().database.close();
    }
    const kept = ['', '-2'].map((suffix) =>
      readFileSync(join(folder, `damaged-2030-01-01${suffix}`, DATABASE_FILE), 'utf8'),
    );
    expect(kept).toEqual(['first', 'second']);
  });

  test('too large to check at each start is reported when met, and set aside at the next', () => {
    const { path, open, fill } = stateFolder();
    fill(6 * MIB);
    wipeMiddle(path);
    const { database, said } = open();
    expect(() => database.all('SELECT * FROM rules')).toThrow(/is damaged/);
    expect(said()).toEqual([expect.stringContaining('Restart Watchdeck')]);
    database.close();
    expect(open().said()).toEqual([expect.stringContaining('was set aside')]);
  });
});

describe('a migration', () => {
  const FIRST = 'CREATE TABLE notes (text); INSERT INTO notes VALUES (1)';
  const CHANGE = 'UPDATE notes SET text = text + 1';

  function atFormatOne() {
    const { folder, path } = stateFolder();
    const connection = new Sqlite(path);
    onTestFinished(() => void connection.close());
    migrate(connection, [FIRST]);
    const stateOf = (database = connection) => [
      formatOf(database),
      database.prepare('SELECT text FROM notes').pluck().get(),
    ];
    return { connection, backups: join(folder, 'backups'), stateOf };
  }

  test('follows a backup, each time', () => {
    const { connection, backups, stateOf } = atFormatOne();
    migrate(connection, [FIRST, CHANGE, CHANGE]);
    expect(stateOf()).toEqual([3, 3]);
    const kept = readdirSync(backups).map((name) => [
      name,
      ...stateOf(new Sqlite(join(backups, name))),
    ]);
    expect(kept).toEqual([
      ['format-1.db', 1, 1],
      ['format-2.db', 2, 2],
    ]);
  });

  test('that fails changes nothing', () => {
    const { connection, stateOf } = atFormatOne();
    expect(() => migrate(connection, [FIRST, `${CHANGE}; SELECT * FROM nowhere`])).toThrow(
      /nowhere.*format-1\.db/,
    );
    expect(stateOf()).toEqual([1, 1]);
  });

  test('does not begin without its backup', () => {
    const { connection, backups, stateOf } = atFormatOne();
    writeFileSync(backups, 'a file in the way');
    expect(() => migrate(connection, [FIRST, CHANGE])).toThrow(/backup could not be written/);
    expect(stateOf()).toEqual([1, 1]);
  });
});

test('an attempted write gives way to a full disk, and to no mistake in its query', () => {
  const { database } = stateFolder().open();
  const insert = (id: string, bytes: number) => () =>
    database.run('INSERT INTO rules (id, facts) VALUES (?, ?)', id, 'x'.repeat(bytes));
  expect(database.attempt(insert('one', 1))).toBe(true);
  expect(() => database.attempt(insert('one', 1))).toThrow('UNIQUE');
  database.get('PRAGMA max_page_count = 1');
  expect(database.attempt(insert('two', MIB))).toBe(false);
});

test('an attempted write that fails for another cause than space raises an alert', () => {
  const { database, said } = stateFolder().open();
  database.run('PRAGMA query_only = ON');
  expect(database.attempt(() => database.run('DELETE FROM rules'))).toBe(false);
  expect(said()).toEqual([expect.stringMatching(/^History cannot be written.*readonly/)]);
});

test('a slow query is logged without its parameters', () => {
  const { database } = stateFolder().open();
  const warn = vi.spyOn(log, 'warn');
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(performance, 'now').mockReturnValueOnce(0).mockReturnValueOnce(250);
  database.get('SELECT ?', 'private');
  expect(warn.mock.calls).toEqual([['A query took 250 ms: SELECT ?']]);
});
