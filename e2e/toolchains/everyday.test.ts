import { expect, test } from 'vitest';
import { sessionSite } from '../../electron/supervisor/engine/network/testing/sites';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { compare, quietly } from './testing/comparison';

test('a missing Python module fails as it does outside, with no hint', async () => {
  const { inside, outside } = await compare();
  const command = "python3 -c 'import nosuchthing'";
  expect(await inside(command)).toEqual({ ...(await outside(command)), code: 1, hints: [] });
});

test("npm follows the user's scope and ignore-scripts, and never sees the token", async () => {
  const both = await compare();
  const { url, host, requests } = both.registry.site;
  const manifest = { name: '@team/a', version: '1.0.0', scripts: { install: 'touch ran' } };
  both.registry.addNpmPackage(manifest, { 'index.js': '' }, '/private');
  await both.prepare(`echo {} >package.json; printf '%s\\n' registry=${url}/public/ audit=false \
    @team:registry=${url}/private/ ignore-scripts=true //${host}/private/:_authToken=made-up >~/.npmrc`);
  const install = `${quietly('npm install @team/a')} && ls node_modules/@team/a`;
  await both.expectAlike(install, 'index.js\npackage.json\n', both.registryGrant);
  expect(requests.filter((request) => request.url.startsWith('/public/@team'))).toEqual([]);
  expect((await both.inside('cat ~/.npmrc')).output).not.toContain('made-up');
});

test('a withheld variable is named, with who can pass it', async () => {
  const { inside, outside } = await compare({ variables: () => ({ TEST_DB_PASSWORD: 'made-up' }) });
  const command = `python3 -Sc 'import os; os.environ["TEST_DB_PASSWORD"]'`;
  expect((await outside(command)).code).toBe(0);
  const hint = {
    kind: 'withheld_variable',
    text: expect.stringMatching(/TEST_DB_PASSWORD.*operator.*secret_names/),
  };
  expect(await inside(command)).toMatchObject({ code: 1, hints: [hint] });
  expect((await inside('echo "$TEST_DB_PASSWORD"')).hints).toEqual([hint]);
  expect((await inside(`TEST_DB_PASSWORD=a ${command}; echo $OTHER_PASSWORD`)).hints).toEqual([]);
});

test('a version manager that is a shell function gets the line that loads it', async () => {
  const { prepare, inside, outside } = await compare();
  expect((await inside('nvm use')).hints).toEqual([]);
  await prepare(`mkdir ~/.nvm; echo 'nvm() { echo "nvm $1"; }' >~/.nvm/nvm.sh`);
  const { code, hints } = await inside('nvm use');
  expect(code).toBe(127);
  const start = /`(.*)`/.exec(hints[0].text)[1];
  expect(await inside(`${start} nvm use`)).toMatchObject(await outside('. ~/.nvm/nvm.sh; nvm use'));
});

test('looking for a yielded server, or starting it again, names its execution', async () => {
  const { rig, inside } = await compare();
  const server = `echo $$ >pid; ${sessionSite('a')}`;
  const { execution_id } = await rig.bash(server, { yield_time_ms: 250 });
  await waitFor(async () => (await inside('curl -s localhost:3000')).code === 0);
  const hint = {
    kind: 'other_execution',
    text: expect.stringMatching(new RegExp(`${execution_id}.*StopExecution`)),
  };
  for (const command of ['pgrep node', 'lsof -i :3000', 'kill -0 $(cat pid)', sessionSite('a')]) {
    expect((await inside(command)).hints, command).toEqual([hint]);
  }
  expect((await inside('sleep 9 & kill $!; wait; echo ps')).hints).toEqual([]);
  await rig.call('StopExecution', { execution_id });
  await rig.finished(execution_id);
  expect((await inside('pgrep node')).hints).toEqual([]);
});

test('one card creates the folder that a hint names', async () => {
  const both = await compare();
  const command = 'mkdir -p ~/.config/tool && echo a >~/.config/tool/a && cat ~/.config/tool/a';
  const { request } = await both.inside(command);
  expect(request).toEqual({ file_system: { write: [`${both.rig.scratch.home}/.config/tool/`] } });
  await both.expectAlike(command, 'a\n', request);
});

test("a durable job shares the repository's cache with the commands after a restart", async () => {
  const { rig, prepare, inside, onHost } = await compare();
  await prepare('mkdir ~/.cache');
  const command = 'touch ~/.cache/job started; until [ -e ~/.cache/done ]; do sleep 0.05; done';
  const { job_id } = await rig.call('shell', { action: 'run', input: { command, async: true } });
  await waitFor(async () => (await onHost('test -e started')).code === 0);
  await rig.restart();
  expect((await inside('ls ~/.cache; touch ~/.cache/done')).output).toBe('job\n');
  expect(await rig.finished(job_id)).toMatchObject({ exit_code: 0 });
  expect((await onHost('ls ~/.cache')).output).toBe('');
});
