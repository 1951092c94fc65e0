#!/usr/bin/env node
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const cli = join(__dirname, '..', 'out', 'cli.cjs');

if (existsSync(cli)) {
  require(cli);
} else {
  console.error(`Watchdeck is not built. Run \`npm run build\` in ${join(__dirname, '..')}.`);
  process.exitCode = 1;
}
