import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asking } from '../../testing/agent';
import { SocketAgent } from '../../testing/socket-agent';
import { BYPASS, gate, type Stage } from './stage';

const CLAUDE = { name: 'Claude Code', own_shell: 'off', wake: 'push' } as const;
const CODEX = { ...CLAUDE, name: 'Codex' };

const TEST_RUN = String.raw`
printf '\033[32m✓\033[0m cart/totals.test.ts \033[2m(18 tests) 212ms\033[0m\n'
printf '\033[32m✓\033[0m cart/coupons.test.ts \033[2m(9 tests) 96ms\033[0m\n'
printf '\033[31m×\033[0m checkout/refund.test.ts > rounds partial refunds\n'
printf '  \033[31mAssertionError: expected 1049 to be 1050\033[0m\n'
printf '\033[32m✓\033[0m checkout/address.test.ts \033[2m(22 tests) 340ms\033[0m\n'
sleep 600`;

function makeProject(folder: string) {
  mkdirSync(join(folder, 'src'), { recursive: true });
  mkdirSync(join(folder, 'scripts'));
  const files = {
    'src/refund.js': 'export const refund = (cents) => Math.floor(cents);\n',
    'scripts/test': `#!/bin/bash${TEST_RUN}\n`,
    'scripts/build': `#!/bin/bash\n${gate('.built')}; echo 'built 42 pages'\n`,
    'dev.log': 'ERROR cart: stale price\nINFO ready\nERROR refund: off by one\nERROR retry\n',
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  execFileSync('git', ['init', '--quiet', '--initial-branch=refunds'], { cwd: folder });
}

/** Four agents at work, with a row and a card of each main kind. */
export async function playBusyDay(stage: Stage) {
  makeProject(join(stage.scratch.home, 'code', 'storefront'));
  mkdirSync(join(stage.scratch.home, '.npm'));
  const shop = await stage.watch('storefront', { client: CLAUDE });
  const billing = await SocketAgent.start(stage, 'billing-api', { client: CODEX });
  const docs = await SocketAgent.start(stage, 'docs-site', { client: CODEX });
  await SocketAgent.start(stage, 'infra', { client: CLAUDE });

  const looking = ['pwd', 'ls', 'cat README.md', 'ls src', 'ls scripts', 'tail -n 2 dev.log'];
  const reading = ['git status --short', 'git branch --show-current', 'wc -l src/*.js'];
  for (const command of [...looking, ...reading]) await shop.bash(command);
  await shop.bash('node --check scripts/missing.js');
  await shop.bash('cat src/refund.js');
  await shop.bash("sed -i 's/Math.floor/Math.round/' src/refund.js");
  await shop.bash('grep -rn "legacyCheckout" src');
  await shop.bash('touch ~/.npm/lock');
  const tests = await shop.as('/root/tests').background('scripts/test --watch');
  await shop.call('Monitor', {
    command: 'tail -n +1 -f dev.log | grep --line-buffered ERROR',
    description: 'errors in the dev server log',
  });
  const build = await shop.background('scripts/build', { description: 'Build the site' });
  stage.release(shop, '.built');
  await shop.call('WriteStdin', { execution_id: build.execution_id, yield_time_ms: 30_000 });
  const direct = shop.ask('git remote -v', BYPASS);
  await stage.call('approvals.approve', { id: (await stage.nextCard()).id });
  await direct;
  const repl = await shop.background('node', { tty: true });
  await shop.call('WriteStdin', { execution_id: repl.execution_id, chars: 'Math.round(1049.5)\n' });
  await shop.bash('seq 1 20000');
  await docs.background('sleep 600', { description: 'Serve the docs' });

  void shop.ask('npm install stripe', {
    ...asking({ network: true, file_system: { write: [join(stage.scratch.home, '.npm')] } }),
    justification: 'Add the payment SDK that the refund flow needs.',
  });
  await stage.nextCard();
  void billing.ask('git fetch origin', BYPASS);
  return { tests, repl };
}
