import { expect, test } from 'vitest';
import { makeCertificate } from './testing/certificate';
import { networkRig, site } from './testing/network-rig';
import { sessionSite } from './testing/sites';
import {
  FAR_ADDRESS,
  startSocksUpstream,
  startWebUpstream,
  UPSTREAM_ADDRESS,
} from './testing/upstreams';

const LOGIN = 'me:hunter%402';
const ANSWER = `site ${FAR_ADDRESS}\n`;

/** `far.test` has no address on this side of the user's proxy. */
async function setUp() {
  const world = await networkRig({ 'near.test': [FAR_ADDRESS] });
  const { rig } = world;
  const certificate = makeCertificate(rig.scratch.root, UPSTREAM_ADDRESS);
  const upstreams = {
    http: await startWebUpstream(),
    https: await startWebUpstream(certificate),
    socks5h: await startSocksUpstream(),
  };
  async function useEnvironment(env: Record<string, string>) {
    Object.assign(rig.scratch.env, env);
    rig.sessionId = undefined;
    await rig.restart();
  }
  return { ...world, certificate, upstreams, useEnvironment };
}

test.each(['http', 'https', 'socks5h'])('HTTP and HTTPS go on through %s://', async (scheme) => {
  const { rig, run, certificate, upstreams, useEnvironment } = await setUp();
  const { port, asked } = upstreams[scheme];
  const far = makeCertificate(rig.scratch.root, 'far.test');
  const plain = `far.test:${(await site(FAR_ADDRESS)).port}`;
  const secure = `far.test:${(await site(FAR_ADDRESS, undefined, { certificate: far })).port}`;
  await useEnvironment({
    all_proxy: `${scheme}://${LOGIN}@${UPSTREAM_ADDRESS}:${port}`,
    SSL_CERT_FILE: certificate.path,
  });
  const curl = `curl -sS --cacert ${far.path} ${plain} https://${secure}`;
  expect((await run(curl, ['far.test'])).output).toBe(ANSWER.repeat(2));
  expect(asked).toEqual([scheme === 'socks5h' ? plain : `http://${plain}/`, secure]);
});

test("no_proxy exempts a host, and a refused one never reaches the user's proxy", async () => {
  const { run, upstreams, useEnvironment } = await setUp();
  const near = await site(FAR_ADDRESS);
  const http_proxy = `${LOGIN}@${UPSTREAM_ADDRESS}:${upstreams.http.port}`;
  await useEnvironment({ http_proxy, no_proxy: 'near.test' });
  const { output } = await run(`curl -sS near.test:${near.port} other.test`, [
    'near.test',
    near.host,
  ]);
  expect(output).toBe(`${ANSWER}Watchdeck: This command has no grant for other.test:80.\n`);
  expect(upstreams.http.asked).toEqual([]);
});

test("no confined command sees the user's proxy, which would also hide the session's servers", async () => {
  const { run, start, useEnvironment } = await setUp();
  await useEnvironment({ http_proxy: `http://${LOGIN}@${UPSTREAM_ADDRESS}:3128` });
  await (await start(sessionSite('own'))).printed('listening');
  const command = 'curl -sS localhost:3000; env | grep -c hunter';
  expect((await run(command)).output).toBe('own0\n');
  expect((await run(command, ['far.test'])).output).toBe('own0\n');
});

test.each([
  ['http', 'http://me:hunter3', '407 Who Are You'],
  ['https', `https://${LOGIN}`, 'self.signed certificate'],
  ['socks5h', 'socks5h://me:hunter3', 'Authentication failed'],
  ['http', `ftp://${LOGIN}`, 'all_proxy is not the URL of'],
])('a proxy for %s given as %s fails with "%s"', async (scheme, start, cause) => {
  const { run, upstreams, useEnvironment } = await setUp();
  await useEnvironment({ all_proxy: `${start}@${UPSTREAM_ADDRESS}:${upstreams[scheme].port}` });
  const result = await run('curl -sS https://far.test', ['far.test']);
  expect(result.output).toContain('502');
  expect(result.hints).toEqual([{ kind: 'host_unreachable', text: expect.stringMatching(cause) }]);
  expect(JSON.stringify(result)).not.toContain('hunter');
});
