import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificate } from '../../electron/supervisor/engine/network/testing/certificate';
import { startSite } from '../../electron/supervisor/engine/network/testing/sites';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';
import { ADDRESS, DOWNLOAD_MIB, download, serveDownload } from './download';
import type { Figure } from './figure';
import { interleave, timed } from './statistics';

async function throughput(deck: Deck, name: string, url: string): Promise<Figure[]> {
  const agent = await deck.agent();
  const { direct, proxied } = await interleave(
    {
      direct: () => download(deck, agent, url, asking({ network: true })),
      proxied: () => download(deck, agent, url, asking({ network: [ADDRESS] })),
    },
    { rounds: 9, warmUp: 1 },
  );
  return [
    { name: `${name}, ${DOWNLOAD_MIB} MiB to a file, direct`, value: direct, unit: 'MB/s' },
    { name: `${name}, through the proxy`, value: proxied, unit: 'MB/s' },
    { name: `${name}, proxied / direct`, value: proxied / direct, unit: 'x', atLeast: 0.5 },
  ];
}

/** With host cards off, nothing is opened for a command. With them on, each gets the proxy. */
async function idleCost(deck: Deck): Promise<Figure[]> {
  const workspace = join(deck.scratch.root, 'asks');
  mkdirSync(workspace);
  await deck.call('hostCards.set', { workspace, enabled: true });
  const plain = await deck.agent({ session: await deck.session() });
  const asks = await deck.agent({ session: await deck.session({ workspace }) });
  const ms = await interleave(
    { off: () => timed(() => plain.bash('true')), on: () => timed(() => asks.bash('true')) },
    { rounds: 200 },
  );
  return [
    { name: '`true`, with no proxy', value: ms.off, unit: 'ms' },
    { name: '`true`, with the proxy at hand', value: ms.on, unit: 'ms' },
    { name: 'with the proxy / without', value: ms.on / ms.off, unit: 'x', atMost: 1.1 },
  ];
}

export async function run(): Promise<Figure[]> {
  const deck = await Deck.start();
  const plain = await startSite(ADDRESS, serveDownload);
  const certificate = makeCertificate(deck.workspace, ADDRESS);
  const secure = await startSite(ADDRESS, serveDownload, { certificate });
  try {
    return [
      ...(await throughput(deck, 'HTTPS', secure.url)),
      ...(await throughput(deck, 'HTTP', plain.url)),
      ...(await idleCost(deck)),
    ];
  } finally {
    plain.close();
    secure.close();
    await deck.dispose();
  }
}
