import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Plain shell, so that the demo needs nothing installed. */
const FILES: Record<string, string> = {
  'src/refund.sh': `# Half of a price in cents, for a partial refund.
half() { echo $(($1 / 2)); }
`,
  'test.sh': String.raw`. ./src/refund.sh
failed=0
check() {
  sleep 0.2
  if [ "$(half "$2")" = "$3" ]; then
    printf '\033[32mpass\033[0m %s\n' "$1"
  else
    printf '\033[31mFAIL %s: expected %s, got %s\033[0m\n' "$1" "$3" "$(half "$2")"
    failed=1
  fi
}
check 'halves an even price' 2000 1000
check 'refunds nothing of nothing' 0 0
check "rounds in the customer's favour" 2099 1050
exit $failed
`,
  'orders.sh': `order=1000
while :; do
  order=$((order + 1))
  if [ $((order % 20)) = 1 ]; then echo "ERROR order $order: the payment timed out"; fi
  echo "ok order $order"
  sleep 1
done
`,
  'sign-release.sh': String.raw`stty -echo
printf 'This is a real terminal, and the agent never sees what you type at this prompt.\n'
printf 'Step 3 of 4: make up a passphrase: '
read -r _
stty echo
printf '\nThe release is signed.\n'
`,
  'NOTES.md': 'My own notes on refunds. They are in no commit and no backup.\n',
  'fixtures/old/orders.csv': 'order,cents\n1001,2099\n',
};

/** A throwaway project, and beside it a folder that its agents may write only with a grant. */
export interface DemoProject {
  workspace: string;
  releases: string;
  remove(): void;
}

export function createDemoProject(): DemoProject {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'watchdeck-demo-')));
  const workspace = join(root, 'storefront');
  const releases = join(root, 'releases');
  mkdirSync(releases);
  for (const [name, content] of Object.entries(FILES)) {
    const path = join(workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return { workspace, releases, remove: () => rmSync(root, { recursive: true, force: true }) };
}
