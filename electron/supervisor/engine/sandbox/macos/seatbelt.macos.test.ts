// The real Seatbelt. Only a Mac runs this file.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BOUNDARY_PROBES } from '../boundary-probes';
import { authorityOf, createWorld, grant, writeFile } from '../testing/world';

test('every probe holds, and results then say full', async () => {
  const { sandbox } = await createWorld();
  expect(sandbox.health).toMatchObject({
    available: true,
    probes: BOUNDARY_PROBES.map(({ claim }) => ({ claim, held: true })),
  });
  expect(sandbox.report(authorityOf({})).enforcement).toBe('full');
});

test('a refused write gets a hint, and a grant opens that file alone', async () => {
  const { run, outside } = await createWorld();
  const [granted, sibling] = [writeFile(outside('app/[id]'), ''), writeFile(outside('app/i'), '')];
  const line = `echo new > '${granted}'; echo new > '${sibling}'`;
  expect((await run(line)).hints).toMatchObject([{ kind: 'filesystem' }]);
  await run(line, { grants: [grant('write', granted)] });
  expect([granted, sibling].map((path) => readFileSync(path, 'utf8'))).toEqual(['new\n', '']);
});

test('a command can use its terminal', async () => {
  const { run } = await createWorld();
  expect((await run('stty size', { stdio: 'pty' })).output).toBe('40 120\r\n');
});

test('git and npm work, with a token in .npmrc out of sight', async () => {
  const { run, host, home, workspace } = await createWorld();
  host('git init -q');
  writeFile(join(home, '.npmrc'), 'save-exact=true\n//localhost/:_authToken=made-up\n');
  const line = 'git status --short && npm config get save-exact && mkdir -p package/.idea';
  expect(await run(line)).toMatchObject({ code: 0, output: expect.stringContaining('true') });
  expect(existsSync(join(workspace, 'package/.idea'))).toBe(true);
  expect((await run('cat ~/.npmrc')).output).toContain('No such file');
});
