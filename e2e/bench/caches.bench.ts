import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Deck } from '../testing/deck';
import { Registry } from '../toolchains/testing/registry';
import type { Figure } from './figure';
import { interleave, timed } from './statistics';

const PACKAGES = 40;
const FILES_EACH = 25;
const INSTALL = 'npm ci --no-audit --no-fund --no-update-notifier';

function publish(registry: Registry): Record<string, string> {
  const names = Array.from({ length: PACKAGES }, (_, index) => `package-${index}`);
  for (const name of names) {
    const files = Array.from({ length: FILES_EACH }, (_, index) => [
      `lib/${index}.js`,
      `exports.name = '${name} ${index}';\n`.repeat(100),
    ]);
    registry.addNpmPackage({ name, version: '1.0.0' }, Object.fromEntries(files));
  }
  return Object.fromEntries(names.map((name) => [name, '1.0.0']));
}

/** The user fills their own cache, and the registry is shut before anything is timed. */
export async function run(): Promise<Figure[]> {
  const deck = await Deck.start();
  const registry = await Registry.start();
  try {
    const { workspace, home, env } = deck.scratch;
    const outside = (line: string) =>
      promisify(execFile)('bash', ['-c', line], { cwd: workspace, env });
    writeFileSync(join(home, '.npmrc'), `registry=${registry.site.url}/\n`);
    writeFileSync(
      join(workspace, 'package.json'),
      JSON.stringify({ dependencies: publish(registry) }),
    );
    await outside(INSTALL.replace('ci', 'install'));
    registry.site.close();

    const agent = await deck.agent();
    const inside = async (line: string): Promise<void> => {
      const { exit_code, text } = await agent.bash(line, { yield_time_ms: 30_000 });
      if (exit_code !== 0) throw new Error(text);
    };
    const install = (runLine: (line: string) => Promise<unknown>) => (): Promise<number> => {
      rmSync(join(workspace, 'node_modules'), { recursive: true });
      return timed(() => runLine(INSTALL));
    };
    const ms = await interleave(
      { outside: install(outside), inside: install(inside) },
      { rounds: 9, warmUp: 1 },
    );
    const readOnly = await deck.agent({ session: await deck.session({ tier: 'read-only' }) });
    const launch = await interleave(
      {
        viewed: () => timed(() => agent.bash('true')),
        plain: () => timed(() => readOnly.bash('true')),
      },
      { rounds: 60 },
    );
    return [
      { name: '`true`, with no caches', value: launch.plain, unit: 'ms' },
      { name: '`true`, with a view of one', value: launch.viewed, unit: 'ms' },
      { name: `\`npm ci\` of ${PACKAGES} cached packages, outside`, value: ms.outside, unit: 'ms' },
      { name: 'confined, with no network', value: ms.inside, unit: 'ms' },
      { name: 'confined / outside', value: ms.inside / ms.outside, unit: 'x', atMost: 1.2 },
    ];
  } finally {
    registry.site.close();
    await deck.dispose();
  }
}
