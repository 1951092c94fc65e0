import { join } from 'node:path';
import { hasOption, readArguments } from '../../base/shell-syntax/arguments';
import { literalWord, programOf } from '../../base/shell-syntax/script';
import { entryAt, isWithin } from '../sandbox/real-path';
import { gitFolder, gitOf } from './git-commands';
import { pathOf, type Step } from './steps';

function gitDiscards(step: Step, home: string): boolean {
  const git = gitOf(step);
  if (git === undefined) return false;
  const rest = git.words.slice(1);
  const found = readArguments(rest, { valued: '-b -B -c -C -e -m -s --source' });
  const action = found.operands[0]?.text;
  switch (git.name) {
    case 'reset':
      return hasOption(found, '--hard');
    case 'clean':
      return !hasOption(found, '-n --dry-run');
    case 'restore':
      return !hasOption(found, '-S --staged') || hasOption(found, '-W --worktree');
    case 'switch':
      return hasOption(found, '-f --force --discard-changes');
    case 'checkout': {
      const folder = gitFolder(step, home);
      const namesFile = found.operands.some((word) => {
        const path = pathOf(word, folder, home);
        return path === undefined ? word.text.includes('*') : entryAt(path) !== undefined;
      });
      const hasPaths = rest.slice(0, -1).some((word) => word.text === '--');
      // For a new branch the operand is where it starts, even if a file has that name too.
      const createsBranch = hasOption(found, '-b -B --orphan');
      return hasOption(found, '-f --force') || hasPaths || (namesFile && !createsBranch);
    }
    case 'rm':
      return hasOption(found, '-f --force') && !hasOption(found, '--cached');
    case 'stash':
      return action === 'drop' || action === 'clear';
    case 'worktree':
      return action === 'remove' && hasOption(found, '-f --force');
    default:
      return false;
  }
}

function removesWorkspace(step: Step, workspace: string, home: string): boolean {
  if (programOf(step) !== 'rm') return false;
  const found = readArguments(step.words.slice(1));
  if (!hasOption(found, '-r -R --recursive')) return false;
  return found.operands.some((word) => {
    const text = word.text.replace(/^\$(PWD|\{PWD\}|\(pwd\))/, '.').replace(/(^|\/)\*$/, '$1.');
    const path = pathOf(literalWord(text), step.folder, home);
    return path !== undefined && (isWithin(workspace, path) || path === join(workspace, '.git'));
  });
}

/** The short list of commands that throw away work of which git has no copy. */
export function destroysUncommittedWork(step: Step, workspace: string, home: string): boolean {
  return gitDiscards(step, home) || removesWorkspace(step, workspace, home);
}
