import { join } from 'node:path';

/** Agents start these for each command or event, so they are bundled apart from the rest. */
const OWN_BUNDLES = new Map([
  ['run', 'cli-run.cjs'],
  ['claude-shell', 'cli-run.cjs'],
  ['hook', 'cli-hook.cjs'],
]);

require(join(__dirname, OWN_BUNDLES.get(process.argv[2] ?? '') ?? 'cli-all.cjs'));
