import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../setup/cache';
import { installFromConda } from '../setup/conda';
import { npm, runQuietly } from '../setup/programs';

export interface NpmTool {
  /** Holds the package's commands. */
  bin: string;
  /** The package's own folder. */
  folder: string;
}

/** An exact version of an npm package that is no dependency of the app, installed once. */
export async function npmTool(name: string, version: string): Promise<NpmTool> {
  const prefix = await cached(`${name}-${version}`, async (folder) => {
    const manifest = { dependencies: { [name]: version }, allowScripts: { [name]: true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    await runQuietly(npm('install', '--prefix', folder), { cwd: folder });
  });
  return { bin: join(prefix, 'node_modules', '.bin'), folder: join(prefix, 'node_modules', name) };
}

/** A program from conda-forge, installed once. Returns the folder that holds its commands. */
export async function condaTool(name: string, version: string): Promise<string> {
  const entry = await cached(`${name}-${version}`, (folder) =>
    installFromConda(`${name}=${version}`, join(folder, 'prefix')),
  );
  return join(entry, 'prefix', 'bin');
}
