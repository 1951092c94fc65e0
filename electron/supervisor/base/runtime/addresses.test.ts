import { expect, test } from 'vitest';
import { destinationOf } from '../../engine/network/destination';
import { isPrivateAddress } from './addresses';

test.each([
  ...['127.9.9.9', '0.0.0.0', '10.1.2.3', '172.31.0.1', '192.168.1.1', '169.254.7.7', '100.64.0.1'],
  ...['::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '::ffff:7f00:1', '64:ff9b::a00:1'],
])('%s is private', (address) => {
  expect(isPrivateAddress(address)).toBe(true);
});

test.each(['192.0.2.1', '172.32.0.1', '2001:db8::1', '::ffff:192.0.2.1', '64:ff9b::c000:201'])(
  '%s is public',
  (address) => expect(isPrivateAddress(address)).toBe(false),
);

test.each([
  ['Site.TEST.', 'site.test:80'],
  ['0x7f.2', '127.0.0.2:80'],
  ['2130706434', '127.0.0.2:80'],
  ['[0:0::1]', '[::1]:80'],
  ['::1', '[::1]:80'],
  ['*.site.test', undefined],
  ['a%2eb', undefined],
  ['', undefined],
])('the host %j is judged as %s', (host, text) => {
  expect(destinationOf(host, 80)?.text).toBe(text);
});
