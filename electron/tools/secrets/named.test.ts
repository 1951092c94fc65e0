import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asking } from '../../../e2e/testing/agent';
import { makeCertificate } from '../../supervisor/engine/network/testing/certificate';
import { HELPER_TIMEOUT_MS } from '../../supervisor/features/secrets/outside-program';
import { ManualClock } from '../../supervisor/testing/manual-clock';
import { waitFor } from '../../supervisor/testing/wait-for';
import { ADDRESS, startSecretRig, VALUE } from './testing/secret-rig';

const echo: RequestListener = ({ headers }, response) =>
  response.end(`got ${headers.authorization}\n`);
const KEY = asking({ secrets: ['KEY'] });
const CURL = 'curl -sS -H "Authorization: Bearer $KEY"';

async function withApi(definition: object = {}, handler = echo) {
  const world = await startSecretRig();
  const api = await world.site(handler);
  await world.rig.operator('secrets.add', {
    name: 'KEY',
    hosts: [api.host],
    value: `${VALUE}\n`,
    ...definition,
  });
  const heard = () => api.requests.map(({ headers }) => headers.authorization);
  return { ...world, api, heard };
}

test('the server gets the value, in a header and in Basic authentication, and nobody else does', async () => {
  const { rig, api, allowed, heard, uses, expectNowhere } = await withApi();
  const command = `${CURL} ${api.url}/a?q; curl -sS -u "me:$KEY" ${api.url}/b; env | tee env.txt; cp $SSL_CERT_FILE .`;
  const { card, result } = await allowed(command, KEY);
  expect(card.grants.secrets).toEqual([{ kind: 'named', name: 'KEY', hosts: [api.host] }]);
  expect(heard()).toEqual([`Bearer ${VALUE}`, `Basic ${btoa(`me:${VALUE}`)}`]);
  expect(result.output).toContain(`got Bearer ${'*'.repeat(VALUE.length)}\n`);
  expect(await uses(result.execution_id)).toEqual([
    `Used the secret KEY for GET ${api.url}/a.`,
    `Used the secret KEY for GET ${api.url}/b.`,
  ]);
  expectNowhere(VALUE, btoa(`me:${VALUE}`));
  expect(JSON.stringify(await rig.operator('secrets.list', {}))).not.toContain(VALUE);
  expect(statSync(join(rig.places.state, 'secrets.json')).mode & 0o777).toBe(0o600);

  const stale = /^KEY=(.+)$/m.exec(result.output)?.[1];
  await allowed(`curl -sS -H "Authorization: ${stale}" ${api.url}`, KEY);
  expect(heard().at(-1)).toMatch(/^watchdeck_placeholder_/);
});

test('a large answer arrives whole, less its echoes, and one that is cut off fails', async () => {
  // Most bytes belong to an echo, so that batches end inside one.
  const gaps = Array.from({ length: 200_000 }, () => randomBytes(2).toString('hex'));
  const body = `${gaps.join(VALUE)}${VALUE.slice(0, 9)}`;
  const { scratch, api, allowed } = await withApi({}, ({ url, socket }, response) => {
    if (url === '/cut') response.write(body, () => socket.destroy());
    else response.end(body);
  });
  const command = `${CURL} ${api.url} -o first ${api.url} -o second && ! ${CURL} ${api.url}/cut -o cut`;
  const { result } = await allowed(command, KEY);
  expect(result.exit_code, result.text).toBe(0);
  const cleared = Buffer.from(body.replaceAll(VALUE, '*'.repeat(VALUE.length)));
  for (const name of ['first', 'second']) {
    expect(readFileSync(join(scratch.workspace, name)).equals(cleared), name).toBe(true);
  }
});

test('a redirect to another host carries only the placeholder, through a tunnel that is not opened', async () => {
  let elsewhere = '';
  const { api, site, allowed } = await withApi({}, (_request, response) =>
    response.writeHead(302, { location: elsewhere }).end(),
  );
  const other = await site(echo);
  elsewhere = other.url;
  const { result } = await allowed(
    `${CURL} --location-trusted ${api.url}; curl -sv ${other.url} 2>&1 | grep issuer`,
    asking({ secrets: ['KEY'], network: [other.host] }),
  );
  expect(result.output).toContain('got Bearer watchdeck_placeholder_');
  expect(result.output).toContain(`issuer: CN=${ADDRESS}`);
});

test('methods and paths limit it', async () => {
  const { api, allowed } = await withApi({ methods: ['get'], paths: ['/v1'] });
  const tries = [
    '/v1/a',
    '/v1x',
    '/v1/../admin',
    '/v1/..%2fadmin',
    '/v1 -X POST',
    '/v1 -H X-HTTP-Method-Override:PUT',
  ];
  const { result } = await allowed(
    tries.map((each) => `${CURL} --path-as-is ${api.url}${each}`).join(';'),
    KEY,
  );
  expect(api.requests.map(({ url }) => url)).toEqual(['/v1/a']);
  expect(result.hints[0].text).toContain('for GET under /v1');
});

test('a server with a wrong certificate is sent nothing', async () => {
  const { rig, scratch, site, allowed } = await startSecretRig();
  const impostor = await site(echo, makeCertificate(scratch.home, ADDRESS));
  await rig.operator('secrets.add', { name: 'KEY', hosts: [impostor.host], value: VALUE });
  const { result } = await allowed(`${CURL} -k ${impostor.url}`, KEY);
  expect(result.output).toContain('could not be verified');
  expect(impostor.requests).toEqual([]);
});

test('it works with the whole network and with no sandbox', async () => {
  const { rig, api, allowed, heard } = await withApi();
  await allowed(`${CURL} ${api.url}`, asking({ secrets: ['KEY'], network: true }));
  const session_id = rig.sessionId as string;
  await rig.operator('sessions.update', {
    session_id,
    mode: 'full-access',
    tier: 'danger-full-access',
  });
  await rig.bash(`${CURL} ${api.url}`, KEY);
  expect(heard()).toEqual([`Bearer ${VALUE}`, `Bearer ${VALUE}`]);
});

test('a durable job keeps it across a restart', async () => {
  const { rig, api, sh, heard } = await withApi();
  const command = `touch started; until [ -e go ]; do sleep 0.05; done; ${CURL} ${api.url}`;
  const call = rig.call('shell', { action: 'run', input: { command, async: true, ...KEY } });
  const card = await rig.nextCard();
  await rig.operator('approvals.approve', { id: card.id });
  await call;
  await waitFor(() => existsSync(join(rig.scratch.workspace, 'started')));
  await rig.restart();
  sh('touch go');
  expect(await waitFor(() => heard()[0])).toBe(`Bearer ${VALUE}`);
});

test('a command gives the value at each use, and its failure starts nothing', async () => {
  const { api, sh, allowed, heard } = await withApi({ value: undefined, command: 'cat ~/vault' });
  const { result } = await allowed(`${CURL} ${api.url}`, KEY);
  expect(result).toMatchObject({
    ending: 'launch_failed',
    diagnostic: expect.stringContaining('No such file'),
  });
  sh(`echo ${VALUE} > ~/vault`);
  await allowed(`${CURL} ${api.url}`, KEY);
  expect(heard()).toEqual([`Bearer ${VALUE}`]);
});

test('a helper that hangs is ended', async () => {
  const clock = new ManualClock();
  const { rig, scratch, allowed } = await startSecretRig({ clock });
  await rig.operator('secrets.add', {
    name: 'KEY',
    hosts: [ADDRESS],
    command: 'touch ~/asked; sleep 500',
  });
  const run = allowed('true', { ...KEY, yield_time_ms: 250 });
  await waitFor(() => existsSync(join(scratch.home, 'asked')));
  await clock.advance(HELPER_TIMEOUT_MS);
  const { diagnostic } = await rig.finished((await run).result.execution_id);
  expect(diagnostic).toContain('gave no answer within 60 s');
});

test('bad input is refused by its cause', async () => {
  const { rig } = await withApi();
  expect((await rig.bash('true', asking({ secrets: ['OTHER'] }))).error).toMatchObject({
    code: 'unknown_secret',
    message: expect.stringContaining('The secrets are: KEY'),
  });
  const add = (changes: object) =>
    rig.operator('secrets.add', { name: 'A', hosts: [ADDRESS], value: VALUE, ...changes });
  await expect(add({ name: 'a-b' })).rejects.toThrow('letters, digits');
  await expect(add({ hosts: [] })).rejects.toThrow('at least one host');
  await expect(add({ value: 'two\nlines' })).rejects.toThrow('line break');
  await expect(add({ command: 'true' })).rejects.toThrow('not both');
});
