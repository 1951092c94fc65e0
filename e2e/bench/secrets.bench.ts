import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Masker } from '../../electron/supervisor/base/masking/masker';
import { excerpt } from '../../electron/supervisor/base/output/excerpt';
import {
  type Certificate,
  makeCertificate,
} from '../../electron/supervisor/engine/network/testing/certificate';
import { startSite } from '../../electron/supervisor/engine/network/testing/sites';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';
import { ADDRESS, download, serveDownload } from './download';
import type { Figure } from './figure';
import { interleave, timed } from './statistics';

const KNOWN_VALUES = 30;
const RESULT_BYTES = 24_000;

async function injectedDownload(deck: Deck, certificate: Certificate): Promise<Figure[]> {
  const site = await startSite(ADDRESS, serveDownload, { certificate });
  try {
    const value = randomBytes(20).toString('hex');
    await deck.call('secrets.add', { name: 'KEY', hosts: [site.host], value });
    const agent = await deck.agent();
    const rate = (reach: object) => () =>
      download(deck, agent, `-H "Authorization: Bearer $KEY" ${site.url}`, asking(reach));
    const { direct, injected } = await interleave(
      { direct: rate({ network: true }), injected: rate({ secrets: ['KEY'] }) },
      { rounds: 7, warmUp: 1 },
    );
    if (
      site.requests.filter(({ headers }) => headers.authorization === `Bearer ${value}`).length < 7
    ) {
      throw new Error('The server did not get the secret.');
    }
    return [
      { name: 'HTTPS download, direct', value: direct, unit: 'MB/s' },
      { name: 'with a secret injected', value: injected, unit: 'MB/s' },
      { name: 'injected / direct', value: injected / direct, unit: 'x', atLeast: 0.5 },
    ];
  } finally {
    site.close();
  }
}

/** Masking cannot be turned off, so its own work is timed apart, and taken off a whole call. */
async function maskingCost(deck: Deck): Promise<Figure[]> {
  const values = Array.from({ length: KNOWN_VALUES }, () => randomBytes(16).toString('hex'));
  const line = (index: number) => `ok ${index} - src/cart/totals.test.ts adds the tax (12 ms)\n`;
  const text = Array.from({ length: 500 }, (_, index) => line(index)).join('');
  const bytes = Buffer.from(`${values[0]}\n${text}`).subarray(0, RESULT_BYTES);
  writeFileSync(
    join(deck.workspace, '.env'),
    values.map((each, n) => `K${n}_KEY=${each}\n`).join(''),
  );
  writeFileSync(join(deck.workspace, 'log'), bytes);
  const masker = new Masker();
  for (const value of values) masker.learn(value);
  const read = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  const mask = () => {
    const range = masker.maskRange({ read, start: 0, end: bytes.length, growing: false });
    const output = excerpt(range, RESULT_BYTES).text;
    masker.maskValue({ text: `Output:\n${output}`, facts: { output } });
  };
  const agent = await deck.agent();
  const { call, masking } = await interleave(
    { call: () => timed(() => agent.bash('cat log')), masking: () => timed(mask) },
    { rounds: 100 },
  );
  return [
    {
      name: `a result of ${RESULT_BYTES} bytes, ${KNOWN_VALUES} known values`,
      value: call,
      unit: 'ms',
    },
    { name: 'of which masking', value: masking, unit: 'ms' },
    { name: 'with masking / without', value: call / (call - masking), unit: 'x', atMost: 1.1 },
  ];
}

export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  const certificate = makeCertificate(deck.workspace, ADDRESS);
  // The proxy verifies the server by the authorities in the user's environment.
  deck.env.SSL_CERT_FILE = certificate.path;
  try {
    await deck.serve();
    return [...(await injectedDownload(deck, certificate)), ...(await maskingCost(deck))];
  } finally {
    await deck.dispose();
  }
}
