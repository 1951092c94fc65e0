import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '../packaging/manifest';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = '='.repeat(80);
const PREFACE = `Watchdeck's own files hold code and fonts from the packages below.
The packages in node_modules, and Electron, keep their licences beside their files.`;

function noticeOf(folder: string): string {
  const { name, version, license } = readManifest(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
    texts.push(`Its manifest names the ${license} licence, and it ships no text of it.`);
  }
  const heading = license ? `${name} ${version} (${license})` : `${name} ${version}`;
  return [`${RULE}\n${heading}\n${RULE}`, ...texts].join('\n\n');
}

/** The licence of each package that one of `inputs` belongs to. Their paths start at `root`. */
export function licenceNotices(root: string, inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = [...folders].sort().map((folder) => noticeOf(join(root, folder)));
  return `${[PREFACE, ...notices].join('\n\n')}\n`;
}
