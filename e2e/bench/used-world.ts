import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Scratch } from '../../electron/supervisor/testing/scratch';

const SOURCE_FILES = 500;

/** Eight credential stores and three package caches. Each of them is a mount in every launch. */
const HOME_FILES = {
  '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
  '.npmrc': 'fund=false\n',
  '.ssh/config': '',
  '.gnupg/gpg.conf': '',
  '.aws/config': '',
  '.docker/config.json': '{}',
  '.config/gh/hosts.yml': '',
  '.claude/settings.json': '{}',
  '.claude.json': '{}',
  '.bash_history': '',
  '.cache/pip/entry': '',
  '.npm/_cacache/entry': '',
  '.cargo/registry/entry': '',
};

const PROJECT_FILES = {
  'package.json': '{}',
  '.gitignore': 'node_modules\nout\n',
  '.claude/settings.json': '{}',
  '.vscode/settings.json': '{}',
  '.github/workflows/test.yml': '',
};

function writeFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/** Gives a home folder what a developer's has, since an empty one makes a launch look cheap. */
export function furnishHome({ home }: Scratch): void {
  writeFiles(home, HOME_FILES);
}

/** Makes a folder a repository with a commit, a remote and the settings of some tools. */
export function furnishWorkspace({ env }: Scratch, workspace: string): void {
  const sources = Array.from({ length: SOURCE_FILES }, (_, index) => [
    `src/part-${index % 25}/file-${index}.js`,
    `export const value = ${index};\n`,
  ]);
  writeFiles(workspace, { ...PROJECT_FILES, ...Object.fromEntries(sources) });
  const script = `git init -q; git add ${Object.keys(PROJECT_FILES).join(' ')} src
    git commit -qm Start; git remote add origin https://example.com/project.git`;
  execFileSync('sh', ['-ec', script], { cwd: workspace, env });
}
