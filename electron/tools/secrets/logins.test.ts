import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeCertificate } from '../../supervisor/engine/network/testing/certificate';
import { ADDRESS, startSecretRig, VALUE } from './testing/secret-rig';

test('npm installs from a private registry with the token of ~/.npmrc, which cannot publish', async () => {
  const resolver = async () => [ADDRESS];
  const { scratch, site, sh, allowed, expectNowhere } = await startSecretRig({ resolver });
  const certificate = makeCertificate(scratch.root, 'registry.test');
  const registry = await site(({ headers, url }, response) => {
    const tarball = `${base}/lib.tgz`;
    const versions = { '1.0.0': { name: 'lib', version: '1.0.0', dist: { tarball } } };
    if (headers.authorization !== `Bearer ${VALUE}`) response.writeHead(401).end();
    else if (url === '/lib.tgz') response.end(readFileSync(join(scratch.home, 'lib.tgz')));
    else response.end(JSON.stringify({ name: 'lib', 'dist-tags': { latest: '1.0.0' }, versions }));
  }, certificate);
  const host = `registry.test:${registry.port}`;
  const base = `https://${host}`;
  sh(`echo '{}' > package.json; cd; mkdir package; echo '{"name":"lib","version":"1.0.0"}' > package/package.json
    tar czf lib.tgz package
    printf '%s\\n' registry=${base}/ //${host}/:_authToken=${VALUE} cafile=${certificate.path} fetch-retries=0 audit=false update-notifier=false > .npmrc`);
  const { card, result } = await allowed(
    `npm install lib && ls node_modules; cat ~/.npmrc; env; curl -sX PUT ${base}/lib`,
  );
  expect(card.grants.secrets).toEqual([{ kind: 'npm', registry: `${base}/`, writes: false }]);
  expect(result.output).toMatch(/added 1 package[\s\S]*is only to download/);
  expectNowhere(VALUE);
});

test("gh calls the API with the user's login, through the user's own proxy", async () => {
  const { scratch, site, sh, setEnv, allowed, expectNowhere } = await startSecretRig();
  const certificate = makeCertificate(scratch.root, 'forge.test');
  const api = await site((_request, response) => response.end('it is me'), certificate);
  const proxy = createServer().on('connect', (_request, near) => {
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    const far = connect(api.port, ADDRESS).on('error', () => {});
    near
      .on('error', () => {})
      .pipe(far)
      .pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { port } = proxy.address() as AddressInfo;
  setEnv({ https_proxy: `http://127.0.0.1:${port}`, SSL_CERT_FILE: certificate.path });
  sh(
    `mkdir -p ~/.config/gh; printf 'forge.test:\\n  user: me\\n  oauth_token: ${VALUE}\\n' > ~/.config/gh/hosts.yml`,
  );
  const { result } = await allowed('gh api user; env');
  expect(result.output).toMatch(/^it is me[\s\S]*TOKEN=watchdeck_placeholder_/);
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([`token ${VALUE}`]);
  expectNowhere(VALUE);
});
