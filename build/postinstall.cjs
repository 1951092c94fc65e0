// After `npm install -g`, finishes set-up while the installation is surely writable. A failure is
// not fatal, because `watchdeck` tries again at first use, where its message can be seen.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const isCheckout = existsSync(join(__dirname, 'run.ts'));
if (!isCheckout) {
  spawnSync(process.execPath, [join(__dirname, '..', 'out', 'provision.cjs')], {
    stdio: 'inherit',
  });
}
