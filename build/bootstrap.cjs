// Every npm script starts here. It installs what is needed to run TypeScript, then runs run.ts.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');

function packagesMatchLockfile() {
  const installedList = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(installedList)) return false;
  const installed = require(installedList).packages;
  return Object.entries(require('../package-lock.json').packages).every(
    ([path, wanted]) => !path || wanted.optional || installed[path]?.version === wanted.version,
  );
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Watchdeck needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

if (!packagesMatchLockfile()) {
  console.error('watchdeck: installing npm packages');
  // Install scripts wait until set-up has found a compiler. Packages that ask for a newer Node
  // run on Electron's, so npm's warnings about them are left out.
  const flags = '--ignore-scripts --include=dev --global=false --loglevel=error';
  const { status } = spawnSync(`npm ci ${flags}`, { cwd: root, shell: true, stdio: [0, 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

process.chdir(root);
require('tsx/cjs');
require('./run.ts');
