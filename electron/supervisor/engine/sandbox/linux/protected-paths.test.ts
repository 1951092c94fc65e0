import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, writeFile } from '../testing/world';

test('a workspace that another session replaced by a link is refused, until it is a folder again', async () => {
  const world = await createWorld();
  world.host('mkdir web; touch ~/.bashrc');
  const inner = { session: 'two', workspace: join(world.workspace, 'web') };
  await world.run('mv web old && ln -s ~ web');
  await expect(world.run('echo x >>~/.bashrc', inner)).rejects.toThrow(
    `The workspace ${inner.workspace} has been replaced`,
  );
  await world.run('unlink web && mkdir web');
  expect((await world.run('touch a && ! test -w ~/.bashrc', inner)).code).toBe(0);
});

test('a pattern protects what it matches at each launch, down to its stated depth', async () => {
  const world = await createWorld({
    protected_paths: {
      unreadable: ['*.pem', '~/keys/*.key'],
      read_only: ['db/**/*.sql'],
      except: ['ca.*'],
    },
  });
  const read = 'cat a.pem 1/2/3/4/5/6/b.pem ~/keys/c.key ca.pem 2>/dev/null';
  await world.run('true');
  world.host(`mkdir -p 1/2/3/4/5/6 ~/keys db/old; touch db/old/a.sql; echo public >ca.pem
    echo secret | tee a.pem 1/2/3/4/5/6/b.pem ~/keys/c.key`);
  expect((await world.run(read)).output).toBe('public\n');
  expect((await world.run('! test -w db/old/a.sql && test -w db/old')).code).toBe(0);
  await world.run('mv 1 moved; chmod 0 1/2');
  expect((await world.run(`chmod 700 1/2 2>/dev/null; ${read}`)).output).toBe('public\n');
  world.host('chmod 700 1/2');
});

test('removing a link does not uncover the secret behind it', async () => {
  const world = await createWorld({ protected_paths: { unreadable: ['.env'] } });
  world.host('echo secret >real; ln -s real .env');
  await world.run('unlink .env');
  expect((await world.run('cat real')).output).not.toContain('secret');
});

test('database logins, histories and further tools are hidden like the other stores', async () => {
  const world = await createWorld();
  const names = ['.my.cnf', '.s3cfg', '.config/hub', '.cursor/mcp.json', '.bash_history'];
  names.push('.duckdb_history', '.config/pgcli/history', '.config/nushell/history.txt');
  const files = [...names, '.zsh_history', '.psql_history', '.mysql_history', 'moved'].map((name) =>
    writeFile(join(world.home, name), 'secret'),
  );
  const env = { HISTFILE: join(world.home, 'moved'), PSQL_HISTORY: '/dev/null' };
  const { output } = await world.run(`cat ${files.join(' ')} 2>/dev/null && echo read`, { env });
  expect(output).toBe('');
});
