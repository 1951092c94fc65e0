import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type BuildOptions, build, buildSync, type Plugin } from 'esbuild';
import { builtFile, installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { readManifest } from '../packaging/manifest';
import { licenceNotices, NOTICES_FILE } from './licence-notices';

const ENTRY_SUFFIX = '.entry.ts';
const COMMON_OPTIONS = { absWorkingDir: installationRoot, bundle: true };
const GRAMMARS = [
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'node_modules/tree-sitter-bash/tree-sitter-bash.wasm',
];

/** The main file of jsonc-parser loads its parts in a way that the bundler cannot follow. */
const jsoncAsModules: Plugin = {
  name: 'jsonc-as-modules',
  setup(bundler): void {
    bundler.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: join(installationRoot, 'node_modules/jsonc-parser/lib/esm/main.js'),
    }));
  },
};

/** Watchdeck speaks English, and zod's other languages would be read at every start. */
const withoutZodLocales: Plugin = {
  name: 'without-zod-locales',
  setup(bundler): void {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

type Entry = { in: string; out: string };

function entriesUnder(folder: string): Entry[] {
  return readdirSync(join(installationRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ENTRY_SUFFIX))
    .map((path) => ({ in: join(folder, path), out: basename(path, ENTRY_SUFFIX) }));
}

/** `dependencies` hold binaries and are loaded at run time. Every other library is bundled. */
function runtimeDependencies(): string[] {
  return Object.keys(readManifest(installationRoot).dependencies ?? {});
}

/** Resolves to the files that went in. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const { metafile } = await build({ ...options, metafile: true });
  return Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
}

export function processOptions(out: string, extraEntries: Entry[] = []): BuildOptions {
  return {
    ...COMMON_OPTIONS,
    entryPoints: [...entriesUnder('electron'), ...entriesUnder('build'), ...extraEntries],
    outdir: out,
    outExtension: { '.js': '.cjs' },
    platform: 'node',
    target: 'node20',
    external: runtimeDependencies(),
    plugins: [withoutZodLocales, jsoncAsModules],
    // Less to read at each start of the command line. Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
  };
}

export function rendererOptions(out: string): BuildOptions {
  return {
    ...COMMON_OPTIONS,
    entryPoints: ['renderer/index.tsx', 'renderer/index.html'],
    outdir: join(out, 'renderer'),
    minify: true,
    loader: { '.html': 'copy', '.woff2': 'file', '.svg': 'file' },
    define: { 'process.env.NODE_ENV': '"production"' },
  };
}

export function copyAssets(out: string): void {
  mkdirSync(out, { recursive: true });
  const icon = join(installationRoot, 'build/icons/generated/linux/256x256.png');
  copyFileSync(icon, join(out, 'icon.png'));
  // Claude Code loads a mod as an ES module, and reads its source to see what it uses.
  const mod = { in: 'electron/cli/clients/claude-shell/mod.ts', out: 'claude-mod' };
  buildSync({ ...COMMON_OPTIONS, entryPoints: [mod], outdir: out, format: 'esm' });
  for (const grammar of GRAMMARS) {
    copyFileSync(join(installationRoot, grammar), join(out, basename(grammar)));
  }
}

/** Writes the part of out/ that is the same on every platform. */
export async function bundleScripts(): Promise<void> {
  const out = builtFile('');
  copyAssets(out);
  const bundled = await Promise.all([bundle(processOptions(out)), bundle(rendererOptions(out))]);
  const notices = licenceNotices(installationRoot, [...bundled.flat(), ...GRAMMARS]);
  writeFileSync(builtFile(NOTICES_FILE), notices);
}
