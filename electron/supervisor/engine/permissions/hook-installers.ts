import { join } from 'node:path';
import { nameSet, readArguments } from '../../base/shell-syntax/arguments';
import { programOf } from '../../base/shell-syntax/script';
import { subcommandOf } from '../../base/shell-syntax/subcommand';
import { readGitFile } from '../sandbox/git-config';
import type { Step } from './steps';

const PACKAGE_MANAGERS = nameSet('npm pnpm yarn bun');
const INSTALLING = nameSet('install i ci');
/** A command that installs git's hooks, alone or behind a launcher such as `npx` or `python -m`. */
const INSTALLER =
  /(^|[\s/;&|(])(husky(?![\w./-])|simple-git-hooks(?![\w./-])|(pre[-_]commit|prek|lefthook) (un)?install(?![\w-]))/;
const LAUNCHER =
  /^(npx|bunx|uvx|python[\d.]* -m|(pnpm|yarn|npm|uv|poetry|pipx) (exec|run|dlx)|pnpm|yarn) /;

function scriptsIn(folder: string): Record<string, unknown> {
  try {
    return JSON.parse(readGitFile(join(folder, 'package.json'))).scripts ?? {};
  } catch {
    return {};
  }
}

/** The scripts of `package.json` that a package manager's command runs. */
function scriptsRunBy(step: Step): string[] {
  const words = subcommandOf(step)?.words.map((word) => word.text) ?? [];
  const [action = programOf(step) === 'yarn' ? 'install' : '', operand = ''] = words;
  if (words.includes('--ignore-scripts')) return [];
  if (!INSTALLING.has(action)) return [action === 'run' ? operand : action];
  const addsPackage = readArguments(step.words.slice(1)).operands.length > 1;
  return addsPackage ? [] : ['postinstall', 'prepare'];
}

/** Whether it sets up git's hooks. Without the git grant, most such tools fail in silence. */
export function installsHooks(step: Step): boolean {
  const program = programOf(step);
  if (program === undefined) return false;
  const line = [program, ...step.words.slice(1, 6).map((word) => word.text)].join(' ');
  const installer = INSTALLER.exec(line.replace(LAUNCHER, ''));
  if (installer?.index === 0) return true;
  if (!PACKAGE_MANAGERS.has(program) || step.folder === undefined) return false;
  const scripts = scriptsIn(step.folder);
  return scriptsRunBy(step).some((name) => INSTALLER.test(String(scripts[name] ?? '')));
}
