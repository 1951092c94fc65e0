import fc from 'fast-check';
import { expect, test } from 'vitest';
import { upstreamFor } from './upstream';

test('an entry of no_proxy holds among any others, and none is an error', () => {
  const unit = fc.oneof(fc.constantFrom(...'.:/[], 01'), fc.string({ maxLength: 2 }));
  const noise = fc.string({ unit }).filter((text) => !text.includes('*'));
  const host = 'api.example.test';
  const destination = { host, port: 443, text: `${host}:443` };
  const proxyUnder = (no_proxy: string) =>
    upstreamFor({ https_proxy: 'proxy.test:3128', no_proxy }, destination, true);
  const entry = fc.constantFrom(host, '.example.test', '*.EXAMPLE.test:443', '*');
  const property = fc.property(noise, entry, noise, (before, exemption, after) => {
    expect(proxyUnder(`${before},${after}`)).toBe('http://proxy.test:3128');
    expect(proxyUnder(`${before},${exemption},${after}`)).toBeUndefined();
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});
