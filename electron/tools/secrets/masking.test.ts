import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { waitFor } from '../../supervisor/testing/wait-for';
import { startSecretRig, VALUE } from './testing/secret-rig';

const DATABASE_URL = `postgres://app:${VALUE}@db/shop`;

test('programs get a password that the agent is not shown, and the retained bytes stay exact', async () => {
  const { rig, sh, setEnv } = await startSecretRig();
  setEnv({ DATABASE_URL, POSTGRES_PASS: 'postgres' });
  sh('echo MAIL_KEY=abc123def456 > .env');
  const result = await rig.bash(
    `echo $DATABASE_URL; env | grep ^POSTGRES; cat .env; echo ghp_${'A1'.repeat(18)} password: required`,
  );
  expect(result.output).toBe(
    'postgres://app:[redacted]@db/shop\nPOSTGRES_PASS=********\nMAIL_KEY=[redacted]\n[redacted] password: required\n',
  );
  const { execution_id } = result;
  const { output, executions } = rig.supervisor;
  expect(readFileSync(output.rawPath(executions.get(execution_id)), 'utf8')).toContain(
    DATABASE_URL,
  );
  expect((await rig.call('ReadOutput', { execution_id, byte_offset: 26, limit: 1 })).output).toBe(
    '@db/shop\n',
  );
  expect((await rig.call('SearchOutput', { pattern: 'shop' })).text).toContain('app:[redacted]@');
  expect(
    (await rig.bash('echo $DATABASE_URL | grep --color=always Value', { tty: true })).output,
  ).toContain('app:[redacted]@');
  expect(
    (await rig.call('shell', { action: 'run', input: { command: 'echo $DATABASE_URL >&2' } })).text,
  ).toContain('app:[redacted]@');
  await rig.call('Monitor', { command: 'echo $DATABASE_URL', description: 'Prints it' });
  const caller = { sessionId: rig.sessionId as string, owner: executions.get(execution_id).owner };
  await waitFor(() => executions.allLive().length === 0);
  const events = rig.supervisor.services.database.all(
    'SELECT * FROM notices WHERE session_id = ?',
    caller.sessionId,
  );
  expect(JSON.stringify(events)).toContain('app:[redacted]@');
});

test('a stored environment survives a restart, and cannot be read in the state folder', async () => {
  const { rig, sh, setEnv, expectNowhere } = await startSecretRig();
  setEnv({ DATABASE_URL });
  await rig.restart();
  expectNowhere(VALUE);
  await rig.bash('echo $DATABASE_URL > seen');
  expect(sh('cat seen')).toBe(`${DATABASE_URL}\n`);
});
