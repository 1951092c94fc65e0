import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';

/** Gives every address of a name, and rejects where it has none. */
export type Resolver = (name: string) => Promise<string[]>;

export const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

export const LOCALHOST_ADDRESSES = ['127.0.0.1', '::1'];

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** A test for addresses in these `ADDRESS/BITS` ranges. An IPv4 range covers its `::ffff:` form. */
export function inRanges(ranges: string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const range of ranges) {
    const [start = '', bits] = range.split('/');
    list.addSubnet(start, Number(bits), familyOf(start));
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

/** A connection to the unspecified address also reaches this machine. */
const LOOPBACK_V4 = ['127.0.0.0/8', '0.0.0.0/8'];
const PRIVATE_V4 = [
  ...LOOPBACK_V4,
  '10.0.0.0/8',
  '100.64.0.0/10',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '224.0.0.0/3',
];

/** A NAT64 gateway turns this form into the IPv4 address. */
function throughNat64(range: string): string {
  const [start, bits] = range.split('/');
  return `64:ff9b::${start}/${96 + Number(bits)}`;
}

export const isLoopbackAddress = inRanges([...LOOPBACK_V4, '::/127']);

/** Loopback, private, link-local, and whatever else is not a host on the internet. */
export const isPrivateAddress = inRanges([
  ...PRIVATE_V4,
  ...PRIVATE_V4.map(throughNat64),
  '::/96',
  '64:ff9b:1::/48',
  'fc00::/7',
  'fe80::/9',
  'ff00::/8',
]);
