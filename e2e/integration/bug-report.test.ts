import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { DATABASE_FILE } from '../../electron/supervisor/base/history/state-database';
import { productVersion } from '../../electron/supervisor/base/runtime/installation';
import { Deck } from '../testing/deck';

test('a report holds versions, checks and the stacks of internal errors, and no secret', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const agent = await deck.agent({ session: await deck.session() });
  const database = new Sqlite(join(deck.places.state, DATABASE_FILE));
  for (const table of ['sessions', 'executions']) {
    database.exec(`CREATE TRIGGER refuse_${table} BEFORE INSERT ON ${table}
      BEGIN SELECT RAISE(ABORT, 'broken with API_TOKEN=made-up'); END`);
  }
  database.close();
  await expect(deck.session()).rejects.toMatchObject({ code: 'internal_error' });
  expect(await agent.bash('true')).toMatchObject({ error: { code: 'internal_error' } });
  writeFileSync(join(deck.places.state, 'supervisor.log'), 'printed PASSWORD=made-up\n');

  const path = join(deck.workspace, 'watchdeck-report.txt');
  expect((await deck.cli(['doctor', '--report'])).stdout).toContain(`Wrote ${path}.`);
  const report = readFileSync(path, 'utf8');
  expect(report).toContain(`Watchdeck ${productVersion()}\nElectron ${process.versions.electron}`);
  expect(report).toContain('ok    configuration: ');
  expect(report).toMatch(/The request sessions\.create failed\.\n.*\[redacted\]\n +at /);
  expect(report).toMatch(/The tool Bash failed\.\n.*\[redacted\]\n +at /);
  expect(report).toContain('printed PASSWORD=[redacted]');
  expect(report).not.toContain('made-up');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await deck.cli(['doctor', '--report', 'missing/report.txt'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Could not save'),
  });
});
