import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Execution } from '@shared/execution';
import { MIB } from '@shared/limits';
import { ArchiveStore } from '../../electron/supervisor/base/history/archive-store';
import { Database } from '../../electron/supervisor/base/history/database';
import { ExecutionStore } from '../../electron/supervisor/base/history/execution-store';
import { SessionStore } from '../../electron/supervisor/base/history/session-store';
import { DATABASE_FILE } from '../../electron/supervisor/base/history/state-database';
import {
  executionRecord,
  sessionRecord,
} from '../../electron/supervisor/base/history/testing/records';

const SPACING_MS = 30_000;
export const FIRST_AT = Date.UTC(2020, 0, 1);
const NEEDLE = 'read ECONNRESET: connection reset by peer';
const SESSION_LENGTH = 500;
const WORKSPACES = 10;

const COMMANDS = [
  (n: number) => `npm test -- src/cart/item${n % 997}.test.ts`,
  (n: number) => `rg -n "handler${n % 7919}" src`,
  () => 'git status --short',
  (n: number) => `git show ${n.toString(16)} --stat`,
  () => 'npx tsc --noEmit -p typescript.json',
  (n: number) => `sed -n ${n % 400},${(n % 400) + 60}p src/module${n % 211}.ts`,
  () => 'cargo build --release',
];

/** Spreads consecutive numbers evenly, the same in every run. */
function scramble(index: number): number {
  return Math.imul(index + 1, 0x9e3779b1) >>> 4;
}

function withDatabase(stateFolder: string, fill: (database: Database) => void): void {
  mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
  const database = Database.open(join(stateFolder, DATABASE_FILE));
  fill(database);
  database.close();
}

function executionAt(index: number, sessionId: string): Execution {
  const number = scramble(index);
  const execution = executionRecord(`e${index}`, sessionId, {
    command: index === 0 ? 'git bisect start' : COMMANDS[number % COMMANDS.length](number),
    created_at: FIRST_AT + index * SPACING_MS,
    ...(number % 11 === 0 && { outcome: 'failure', exit_code: 1 }),
  });
  if (number % 53 === 0) execution.sandbox.enforcement = 'none';
  return execution;
}

/** Closed sessions of archived executions, written by the product's own stores. */
export function fillHistory(stateFolder: string, count: number): void {
  withDatabase(stateFolder, (database) => {
    const sessions = new SessionStore(database);
    const executions = new ExecutionStore(database);
    for (let first = 0; first < count; first += SESSION_LENGTH) {
      const number = first / SESSION_LENGTH;
      const workspace = `/code/project${number % WORKSPACES}`;
      const session = sessionRecord(`s${number}`, { workspace, closed_at: FIRST_AT + first });
      database.transaction(() => {
        sessions.insert(session);
        sessions.update(session);
        const entries = Array.from({ length: SESSION_LENGTH }, (_, offset) => {
          const execution = executionAt(first + offset, session.id);
          executions.insert(execution, 0);
          return { execution, workspace, position: first + offset + 1, storedBytes: 0 };
        });
        new ArchiveStore(database).add(entries);
      });
    }
  });
}

function buildLog(): Buffer {
  const lines = Array.from({ length: 120_000 }, (_, index) => {
    const number = scramble(index);
    return `${FIRST_AT + index * 37} INFO [worker-${number % 8}] compiled src/module${number % 9973}.ts in ${number % 900} ms (${number.toString(16)})\n`;
  });
  return Buffer.from(lines.join(''));
}

/** Raw spools of these sizes, long finished, for a supervisor to archive. Says how many have the needle. */
export function fillOutput(stateFolder: string, sizes: number[]): number {
  const log = buildLog();
  const folder = join(stateFolder, 'spools', 'logs');
  let needles = 0;
  withDatabase(stateFolder, (database) => {
    mkdirSync(folder, { recursive: true });
    new SessionStore(database).insert(sessionRecord('logs'));
    for (const [index, size] of sizes.entries()) {
      const bytes = Buffer.alloc(size, log.subarray(scramble(index) % MIB));
      if (index % 100 === 0) {
        bytes.write(`\n${NEEDLE}\n`, size / 2);
        needles += 1;
      }
      writeFileSync(join(folder, `e${index}.out`), bytes);
      const facts = { output_bytes: size, created_at: FIRST_AT + index };
      new ExecutionStore(database).insert(executionRecord(`e${index}`, 'logs', facts), 0);
    }
  });
  return needles;
}
