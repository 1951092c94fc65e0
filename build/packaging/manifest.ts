import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Manifest {
  name: string;
  productName: string;
  desktopName: string;
  version: string;
  description: string;
  author: string;
  license: string;
  main: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}
