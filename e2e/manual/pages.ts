import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '../..');

const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
export const PAGES = ['README.md', ...docs.map((name) => `docs/${name}`)];

export function readPage(page: string): string {
  return readFileSync(join(ROOT, page), 'utf8');
}
