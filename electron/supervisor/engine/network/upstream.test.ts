import fc from 'fast-check';
import { expect, test } from 'vitest';
import { destinationOf } from './destination';
import { upstreamFor } from './upstream';

test.each([
  ['', 'a.site.test', true],
  ['*', 'a.site.test', false],
  ['other.test, .site.test', 'a.site.test', false],
  ['site.test', 'offsite.test', true],
  ['site.test:443', 'site.test', false],
  ['site.test:8443', 'site.test', true],
  ['192.0.2.0/24', '192.0.2.9', false],
  ['nonsense/99', '192.0.2.9', true],
  ['', '127.0.0.2', false],
])('with NO_PROXY=%j, whether %s goes upstream is %s', (NO_PROXY, host, goes) => {
  const env = { ALL_PROXY: 'proxy.test:3128', NO_PROXY };
  const upstream = upstreamFor(env, destinationOf(host, 443), true);
  expect(upstream?.host).toBe(goes ? 'proxy.test' : undefined);
});

test.each([
  ['proxy.test:3128', { protocol: 'http', port: 3128, login: undefined }],
  ['https://proxy.test', { protocol: 'https', port: 443 }],
  ['socks4a://proxy.test', { protocol: 'socks4', port: 1080 }],
  ['SOCKS5://a%40b:100%@[::1]:9', { host: '::1', login: { username: 'a@b', password: '100%' } }],
])('the proxy %s is %j', (https_proxy, upstream) => {
  expect(upstreamFor({ https_proxy }, destinationOf('a.test', 443), true)).toMatchObject(upstream);
});

test('an entry of no_proxy holds among any others, and none is an error', () => {
  const unit = fc.oneof(fc.constantFrom(...'.:/[], 01'), fc.string({ maxLength: 2 }));
  const noise = fc.string({ unit }).filter((text) => !text.includes('*'));
  const host = 'api.example.test';
  const destination = { host, port: 443, text: `${host}:443` };
  const proxyUnder = (no_proxy: string) =>
    upstreamFor({ https_proxy: 'proxy.test:3128', no_proxy }, destination, true);
  const entry = fc.constantFrom(host, '.example.test', '*.EXAMPLE.test:443', '*');
  const property = fc.property(noise, entry, noise, (before, exemption, after) => {
    expect(proxyUnder(`${before},${after}`)?.host).toBe('proxy.test');
    expect(proxyUnder(`${before},${exemption},${after}`)).toBeUndefined();
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});
