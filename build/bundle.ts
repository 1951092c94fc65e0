import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const root = join(__dirname, '..');
const out = join(root, 'out');

async function bundle(): Promise<void> {
  mkdirSync(out, { recursive: true });
  const entries = readdirSync(join(root, 'electron'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.entry.ts'))
    .map((path) => ({ in: join(root, 'electron', path), out: basename(path, '.entry.ts') }));
  await build({
    entryPoints: entries,
    outdir: out,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: [
      'electron',
      'better-sqlite3',
      'node-pty',
      '@vscode/ripgrep',
      '@anthropic-ai/sandbox-runtime',
    ],
  });
  for (const wasm of [
    'web-tree-sitter/web-tree-sitter.wasm',
    'tree-sitter-bash/tree-sitter-bash.wasm',
  ]) {
    copyFileSync(join(root, 'node_modules', wasm), join(out, basename(wasm)));
  }
  if (existsSync(join(root, 'renderer/index.tsx'))) {
    await build({
      entryPoints: [join(root, 'renderer/index.tsx'), join(root, 'renderer/index.html')],
      outdir: join(out, 'renderer'),
      bundle: true,
      minify: true,
      loader: { '.html': 'copy', '.woff2': 'file', '.svg': 'file' },
      define: { 'process.env.NODE_ENV': '"production"' },
    });
  }
  const native = join(root, 'electron/native');
  if (existsSync(native)) {
    const sources = readdirSync(native).filter((name) => name.endsWith('.c'));
    execFileSync(
      'cc',
      ['-O2', '-Wall', '-Wextra', '-static', '-o', join(out, 'init'), ...sources],
      {
        cwd: native,
        stdio: 'inherit',
      },
    );
  }
}

void bundle();
