import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { builtFile } from '../../electron/supervisor/base/runtime/installation';
import { createScratch } from '../../electron/supervisor/testing/scratch';
import { licenceNotices, NOTICES_FILE } from './licence-notices';

const scratch = createScratch();
afterAll(() => scratch.remove());

function install(folder: string, manifest: object, licence?: string) {
  const path = join(scratch.root, folder);
  mkdirSync(path, { recursive: true });
  writeFileSync(join(path, 'package.json'), JSON.stringify({ version: '1.0.0', ...manifest }));
  if (licence) writeFileSync(join(path, 'LICENSE.md'), licence);
  return `${folder}/dist/index.js`;
}

test('each bundled package is named once with its text, scoped and nested ones too', () => {
  const outer = install('node_modules/@a/outer', { name: '@a/outer', license: 'MIT' }, 'Outer');
  const inner = install('node_modules/@a/outer/node_modules/inner', { name: 'inner' }, 'Inner');
  const notices = licenceNotices(scratch.root, [inner, outer, 'shared/own.ts', outer]);
  expect(notices.split('\n').filter((line) => /1\.0\.0|^Outer|^Inner/.test(line))).toEqual([
    '@a/outer 1.0.0 (MIT)',
    'Outer',
    'inner 1.0.0',
    'Inner',
  ]);
});

test('a package with no licence at all fails the build', () => {
  const input = install('node_modules/silent', { name: 'silent' });
  expect(() => licenceNotices(scratch.root, [input])).toThrow('silent states no licence');
});

test.each(['zod', 'react', '@fontsource-variable/inter', 'tree-sitter-bash'])(
  'the built notices cover %s',
  (name) => expect(readFileSync(builtFile(NOTICES_FILE), 'utf8')).toContain(`=\n${name} `),
);
