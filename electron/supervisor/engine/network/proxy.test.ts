import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../testing/wait-for';
import { networkRig, site } from './testing/network-rig';
import { sessionSite } from './testing/sites';

/** Plain HTTP, and a CONNECT tunnel. */
const CURLS = ['curl -sS', 'curl -sS --proxytunnel'];

test.each(CURLS)('%s reaches the granted host and not its neighbours', async (curl) => {
  const { run } = await networkRig();
  const granted = await site('127.0.0.1');
  const otherPort = await site('127.0.0.1');
  const otherAddress = await site('127.0.0.2', undefined, { port: granted.port });
  const urls = [granted, otherPort, otherAddress].map(({ url }) => url).join(' ');
  const result = await run(`${curl} ${urls}`, [granted.host]);

  expect(result.output).toContain('site 127.0.0.1');
  expect([granted, otherPort, otherAddress].map(({ requests }) => requests.length)).toEqual([
    1, 0, 0,
  ]);
  expect(granted.requests[0].headers).not.toHaveProperty('proxy-authorization');
  expect(result.hosts).toEqual([
    { host: granted.host, allowed: true },
    { host: otherPort.host, allowed: false },
    { host: otherAddress.host, allowed: false },
  ]);
  const needed = JSON.stringify({ network: [granted.host, otherPort.host, otherAddress.host] });
  expect(result.hints).toMatchObject([{ kind: 'network', text: expect.stringContaining(needed) }]);
});

test("a command stays off the host's network, and reaches its session's servers directly", async () => {
  const { run, start } = await networkRig();
  const granted = await site('127.0.0.2');
  await (await start(sessionSite('own'))).printed('listening');
  const own = 'curl -sS localhost:3000 127.0.0.1:3000';
  const result = await run(`${own}; curl -sS --noproxy '*' ${granted.url}`, [granted.host]);
  expect(result).toMatchObject({ exit_code: 7, output: expect.stringMatching(/^ownown/) });
  expect(result.hosts).toBeUndefined();
  expect(granted.requests).toEqual([]);
});

test('a program that ignores the proxy gets a hint about it', async () => {
  const { run } = await networkRig();
  const { hints } = await run("curl -sS --noproxy '*' a.test", ['a.test']);
  expect(hints).toMatchObject([{ kind: 'network', text: expect.stringContaining('$HTTPS_PROXY') }]);
});

test("a plain connection to the host's service gets a hint about the grant that opens it", async () => {
  const { run } = await networkRig();
  const service = await site('127.0.0.1');
  const { hints } = await run(`: < /dev/tcp/127.0.0.1/${service.port}`, [service.host]);
  expect(hints).toMatchObject([
    { kind: 'network', text: expect.stringContaining(`"localhost:${service.port}"`) },
  ]);
});

test('large downloads arrive intact, side by side, at a slow reader', async () => {
  // Nothing listens at the first address.
  const addresses = ['127.0.0.3', '127.0.0.2'];
  const { run } = await networkRig({ 'files.test': addresses });
  const bodies = { '/a': randomBytes(12_000_000), '/b': randomBytes(12_000_000) };
  const files = await site('127.0.0.2', (request, response) => response.end(bodies[request.url]));
  const fetch = (path: string) =>
    `curl -sS files.test:${files.port}{${path},${path}} | (sleep 0.3; sha256sum)`;
  const { output } = await run(`${fetch('/a')} & ${fetch('/b')}; wait`, [
    'files.test',
    ...addresses,
  ]);
  for (const body of Object.values(bodies)) {
    expect(output).toContain(createHash('sha256').update(body).update(body).digest('hex'));
  }
});

test('nothing is opened for a command with no hosts', async () => {
  const { rig, run } = await networkRig();
  expect((await run('env | grep -ci _proxy')).output).toBe('0\n');
  expect(rig.supervisor.network.opened.size).toBe(0);
});

test('a sibling cannot use a grant, find its secret, or keep it after the run', async () => {
  const { rig, run, start } = await networkRig();
  const granted = await site('127.0.0.2');
  const holder = await start(`curl -sS ${granted.url}; echo "$http_proxy"; sleep 600`, [
    granted.host,
  ]);
  await holder.printed('@');
  const status = (proxy: string) =>
    `curl -so /dev/null -w '%{http_code} ' -x ${proxy} ${granted.url}`;
  const tries = ['127.0.0.1:808', `${holder.id}:guess@127.0.0.1:808`].map(status).join('; ');
  const search = `cat /proc/*/environ /proc/*/cmdline 2>/dev/null | grep -acE '[0-9a-f]{32}@'`;
  expect((await run(`${tries}; ${search}`)).output).toBe('407 407 0\n');
  expect((await run(status('"$http_proxy"'), ['127.0.0.3'])).output).toBe('403 ');

  await rig.operator('executions.stop', { execution_id: holder.id });
  const oldProxy = /http:\S+/.exec((await holder.finished()).output)[0];
  expect((await run(status(oldProxy))).output).toBe('407 ');
  expect(granted.requests).toHaveLength(1);
});

test.each(CURLS)(
  '%s to a name needs its private address too, and looks it up once',
  async (curl) => {
    const target = await site('127.0.0.2');
    const decoy = await site('127.0.0.3', undefined, { port: target.port });
    const { run, lookups } = await networkRig({ 'a.site.test': ['127.0.0.3', '127.0.0.2'] });
    const fetch = `${curl} -H 'Host: a.site.test' a.site.test:${target.port}`;

    const refused = await run(fetch, ['*.site.test']);
    expect(refused.hints[0].text).toContain('a.site.test resolves to 127.0.0.3');
    expect(target.requests).toEqual([]);

    lookups.length = 0;
    const allowed = await run(`${fetch} site.test:${target.port}`, ['*.site.test', '127.0.0.2']);
    expect(allowed.output).toContain('site 127.0.0.2');
    expect(lookups).toEqual(['a.site.test']);
    expect(decoy.requests).toEqual([]);
  },
);

test('a plain request cannot name another host at the granted address', async () => {
  const { run } = await networkRig();
  const granted = await site('127.0.0.2');
  await run(`curl -sS -H 'Host: other.test' ${granted.url}`, [granted.host]);
  expect(granted.requests[0].rawHeaders.join()).not.toContain('other.test');
  expect(granted.requests[0].headers.host).toBe(granted.host);
});

test('a body reaches the server as a body, or not at all', async () => {
  const { run } = await networkRig();
  const echo = await site('127.0.0.2', (request, response) => request.pipe(response));
  const send = (options: string) => `curl -s -w '%{http_code} ' -d body ${options} ${echo.url}`;
  const chunked = (method: string) => send(`-X ${method} -H 'Transfer-Encoding: chunked'`);
  const sends = [send('-X DELETE'), ...['POST', 'PATCH', 'GET', 'DELETE'].map(chunked)];
  const { output } = await run(sends.join('; '), [echo.host]);
  expect(output).toMatch(/^(body200 ){3}(Watchdeck: .*Content-Length.*\n411 ){2}$/);
  expect(echo.requests.map(({ method }) => method)).toEqual(['DELETE', 'POST', 'PATCH']);
});

test("a stream's headers arrive before its first event", async () => {
  const { start } = await networkRig();
  const quiet = await site('127.0.0.2', (_request, response) => response.flushHeaders());
  const command = await start(`curl -sv ${quiet.url}`, [quiet.host]);
  await expect(command.printed('< HTTP/1.1 200')).resolves.toBe(true);
});

test('a malformed request is refused, and the proxy goes on', async () => {
  const { run } = await networkRig();
  const granted = await site('127.0.0.2');
  const send = (line: string) =>
    `(exec 3<>/dev/tcp/127.0.0.1/808; printf '${line}\\r\\nProxy-Authorization: Basic %s\\r\\n\\r\\n' "$secret" >&3; head -c 12 <&3)`;
  const lines = [
    'nonsense',
    'CONNECT *.a.test:1 HTTP/1.1',
    'CONNECT a.test HTTP/1.1',
    'GET / HTTP/1.1',
  ];
  const secret = 'pair=${http_proxy#*//}; secret=$(printf %s "${pair%@*}" | base64 -w0)';
  const script = [secret, ...lines.map(send), `curl -sS ${granted.url}`].join('; ');
  const { output } = await run(script, [granted.host, '*.a.test']);
  expect(output).toBe(`${'HTTP/1.1 400'.repeat(lines.length)}site 127.0.0.2\n`);
});

test.each(CURLS)('%s to a granted host that is down or unknown gets the cause', async (curl) => {
  const { run } = await networkRig();
  const gone = await site('127.0.0.2');
  gone.close();
  const { hints } = await run(`${curl} --fail-with-body ${gone.url} a.test`, [gone.host, 'a.test']);
  const causes = `${gone.host} is granted, but .*ECONNREFUSED.* a.test:80 is granted, but .*no address`;
  expect(hints).toMatchObject([{ kind: 'host_unreachable', text: expect.stringMatching(causes) }]);
  expect(hints[0].text).not.toMatch(/additional_permissions|another way/);
});

test('a download ends with its command, also where the server would send for ever', async () => {
  const { rig, start } = await networkRig();
  const endless = createServer({ allowHalfOpen: true }).listen(0, '127.0.0.2');
  onTestFinished(() => void endless.close());
  await once(endless, 'listening');
  const host = `127.0.0.2:${(endless.address() as AddressInfo).port}`;
  const connected = once(endless, 'connection');
  const command = await start(`curl -spN --http0.9 ${host}`, [host]);
  const [socket] = await connected;
  const sending = setInterval(() => socket.write('more\n'), 10);
  socket.on('error', () => {}).on('close', () => clearInterval(sending));
  await command.printed('more');
  await rig.operator('executions.stop', { execution_id: command.id });
  await expect.poll(() => socket.destroyed, { timeout: 10_000 }).toBe(true);
});

test('git and pip work through it unchanged', async () => {
  const { rig, run } = await networkRig();
  const { root, env, workspace } = rig.scratch;
  const wheel = 'greeting-1.0-py3-none-any.whl';
  const publish = `
    git init -q origin; cd origin; echo kept > file; git add file
    git -c user.name=a -c user.email=a@a.test commit -qm first; git update-server-info; cd ..
    info=greeting-1.0.dist-info; mkdir $info; touch $info/RECORD greeting.py
    printf 'Metadata-Version: 2.1\\nName: greeting\\nVersion: 1.0\\n' > $info/METADATA
    printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > $info/WHEEL
    python3 -m zipfile -c ${wheel} $info greeting.py`;
  execFileSync('bash', ['-ec', publish], { cwd: root, env });
  const files = await site('127.0.0.2', (request, response) => {
    const path = join(root, new URL(request.url, files.url).pathname);
    response.statusCode = existsSync(path) ? 200 : 404;
    response.end(existsSync(path) ? readFileSync(path) : '');
  });
  const pip = 'python3 -m pip install -q --no-index --disable-pip-version-check --target libs';
  const result = await run(
    `git clone -q ${files.url}/origin/.git copy && ${pip} ${files.url}/${wheel}`,
    [files.host],
  );
  expect(result.exit_code, result.output).toBe(0);
  expect(readFileSync(join(workspace, 'copy', 'file'), 'utf8')).toBe('kept\n');
  expect(existsSync(join(workspace, 'libs', 'greeting.py'))).toBe(true);
});

test("a job's connections fail while the supervisor is away, and work once it is back", async () => {
  const { rig, start, recordOf } = await networkRig();
  const granted = await site('127.0.0.2');
  const service = await site('127.0.0.1');
  const inWorkspace = (name: string) => join(rig.scratch.workspace, name);
  const step = (name: string) =>
    `until [ -e ${name} ]; do sleep 0.05; done; for url in ${granted.url} localhost:${service.port}; do curl -s $url || echo failed; done > out; mv out ${name}.out`;
  const impostor = `python3 -c 'import socket; socket.socket().bind(("127.0.0.1", 808))'`;
  const script = `echo up; ${step('away')}; ${impostor} 2> bind; mv bind bind.out; ${step('back')}`;
  const job = await start(script, [granted.host, `localhost:${service.port}`], 'shell');
  await job.printed('up');
  const outputOf = async (name: string) => {
    writeFileSync(inWorkspace(name), '', { flag: 'a' });
    await waitFor(() => existsSync(inWorkspace(`${name}.out`)));
    return readFileSync(inWorkspace(`${name}.out`), 'utf8');
  };

  await rig.service.stop('signal');
  expect(await outputOf('away')).toBe('failed\nfailed\n');
  expect(await outputOf('bind')).toContain('Permission denied');
  await rig.restart();
  expect(await outputOf('back')).toBe('site 127.0.0.2\nsite 127.0.0.1\n');
  expect(recordOf(job.id).hosts).toEqual([{ host: granted.host, allowed: true }]);
});
