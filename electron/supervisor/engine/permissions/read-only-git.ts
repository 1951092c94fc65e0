import {
  type Arguments,
  hasOption,
  nameSet,
  readArguments,
} from '../../base/shell-syntax/arguments';
import type { Word } from '../../base/shell-syntax/script';

const QUERIES = nameSet(`
  blame cat-file check-ignore count-objects describe diff diff-tree for-each-ref grep log ls-files
  ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status version
`);
const EFFECTS = '--output --ext-diff --textconv --filters -O --open-files-in-pager --help';
/** With one of these, the operands of `git branch` and `git tag` choose what is listed. */
const LISTING = '-l --list --contains --no-contains --merged --no-merged --points-at';
const LISTING_STYLE = nameSet(`
  ${LISTING} -a -r -v -n --all --remotes --verbose --show-current --sort --format --color --no-color
`);
const CONFIG_CHOICE = /^--(global|local|system|show-origin|show-scope)$/;

function onlyLists(found: Arguments): boolean {
  return (
    found.options.every((option) => LISTING_STYLE.has(option.name)) &&
    (found.operands.length === 0 || hasOption(found, LISTING))
  );
}

function onlyReadsConfig(words: readonly Word[]): boolean {
  const start = words.findIndex((word) => !CONFIG_CHOICE.test(word.text));
  const [first, ...others] = words.slice(start);
  if (!first?.literal) return false;
  const isLoneKey = /^\w+\./.test(first.text) && others.length === 0;
  return isLoneKey || /^(--(get|get-all|get-regexp|list)|-l|get|list)$/.test(first.text);
}

/** `words` start at the subcommand. */
export function isReadOnlyGit([subcommand, ...rest]: readonly Word[]): boolean {
  if (!subcommand?.literal) return false;
  const found = readArguments(rest);
  // `--text` is an option of its own, and no short form of `--textconv`.
  const options = found.options.filter((option) => option.name !== '--text');
  if (found.uncertain || hasOption({ options }, EFFECTS)) return false;
  const action = rest[0]?.text;
  switch (subcommand.text) {
    case 'branch':
    case 'tag':
      return onlyLists(found);
    case 'config':
      return onlyReadsConfig(rest);
    case 'reflog':
      return action === undefined || action === 'show';
    case 'remote':
      return found.operands.length === 0 || action === 'get-url';
    case 'notes':
      return action === undefined || action === 'list' || action === 'show';
    case 'sparse-checkout':
      return action === 'list';
    case 'stash':
      return action === 'list' || action === 'show';
    case 'worktree':
      return action === 'list';
    default:
      return QUERIES.has(subcommand.text);
  }
}
