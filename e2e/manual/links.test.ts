import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, ROOT, readPage } from './pages';

function proseOf(page: string) {
  return readPage(page).replace(/^```.*?^```/gms, '');
}

/** As GitHub makes them. */
function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function linksOf(page: string) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([, path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }),
  );
}

test.each(PAGES)('the links of %s lead to files and headings', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) =>
      !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(['README.md']);
});

test.each(PAGES)('the source files that %s names exist', (page) => {
  const named = proseOf(page).match(
    /(?<=`)(build|e2e|electron|renderer|shared)\/[a-z\d./-]*(?=`)/g,
  );
  expect((named ?? []).filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});
