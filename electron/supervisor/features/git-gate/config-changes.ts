import { dirname, isAbsolute, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isDeletingRefspec, isForcingRefspec } from '../../engine/permissions/git-push';
import { type GitSetting, keyOf, parseGitConfig } from '../../engine/sandbox/git-config';
import { gitSettingPower } from '../../engine/sandbox/git-powers';
import { addressOf } from '../../engine/sandbox/git-remotes';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';

/** Where a configuration file is, and what the agent could put at a path that it names. */
export interface ConfigPlace {
  file: string;
  /** What a relative URL starts from. */
  root: string;
  home: string;
  /** The folders that the command can write. */
  writable: string[];
}

const NAMES_REMOTE = /^(branch\.(push)?remote|remote\.pushdefault)$/;
const HOLDS_URL = /^remote\.(push)?url$/;
/** Each picks a program or a script by a part of its name or path. */
const PICKS_PROGRAM =
  /^(pull\.(twohead|octopus)|branch\.mergeoptions|(diff|merge)\.(gui)?tool)$|(prog|script|exec|executable|hooks)$/;
const BUILT_IN_CHOICE =
  /^(ort|recursive|resolve|octopus|true|false|(--(no-)?(ff|ff-only|squash|commit|edit|log) ?)+)$/;

function isWritable(path: string, { writable }: ConfigPlace): boolean {
  return [path, realPathOf(path)].some((form) => writable.some((top) => isWithin(form, top)));
}

/** A push to a folder runs that folder's hooks. */
function isPlantedRemote(
  { name, value }: GitSetting,
  all: GitSetting[],
  place: ConfigPlace,
): boolean {
  const isRemote = (other: GitSetting): boolean =>
    other.name === 'remote.url' && other.subsection === value;
  const isUrl = NAMES_REMOTE.test(name)
    ? value !== '.' && !all.some(isRemote)
    : HOLDS_URL.test(name);
  if (!isUrl) return false;
  const address = addressOf(value, place.root, place.home);
  return (
    address.transport === 'helper' ||
    (address.transport === 'file' && isWritable(address.path, place))
  );
}

/** Git points a submodule's git folder at its working tree in this way. */
function isOwnWorkTree({ name, value }: GitSetting, place: ConfigPlace): boolean {
  if (name !== 'core.worktree' || isAbsolute(value) || !place.file.includes('/modules/'))
    return false;
  const tree = realPathOf(resolve(dirname(place.file), value));
  return !tree.includes('/.git/') && place.writable.some((top) => isWithin(tree, top));
}

function needsCard(setting: GitSetting, all: GitSetting[], place: ConfigPlace): boolean {
  const { name, value } = setting;
  if (isOwnWorkTree(setting, place)) return false;
  // These would turn a plain `git push`, which may be remembered, into a forced one.
  if (name === 'remote.mirror') return true;
  if (name === 'remote.push') return isForcingRefspec(value) || isDeletingRefspec(value);
  return (
    gitSettingPower(keyOf(setting), value) !== undefined ||
    (PICKS_PROGRAM.test(name) && !BUILT_IN_CHOICE.test(value)) ||
    isPlantedRemote(setting, all, place)
  );
}

function valuesByKey(settings: GitSetting[]): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const setting of settings) {
    const list = values.get(keyOf(setting)) ?? [];
    list.push(setting.isBare ? 'true' : setting.value);
    values.set(keyOf(setting), list);
  }
  return values;
}

/** The changed keys that the operator must see first, each as `key = value` or `key is removed`. */
export function guardedChanges(before: string, after: string, place: ConfigPlace): string[] {
  const [old, next] = [parseGitConfig(before), parseGitConfig(after)];
  const [oldValues, nextValues] = [valuesByKey(old), valuesByKey(next)];
  const isChanged = (setting: GitSetting): boolean =>
    !isDeepStrictEqual(oldValues.get(keyOf(setting)), nextValues.get(keyOf(setting)));
  // A harmless value, such as `false`, may be all that overrides a program in another file.
  const uncoversProgram = (setting: GitSetting): boolean =>
    !nextValues.has(keyOf(setting)) && gitSettingPower(keyOf(setting), 'program')?.kind === 'runs';
  const guarded = [
    ...next.filter((setting) => isChanged(setting) && needsCard(setting, next, place)),
    ...old.filter(uncoversProgram),
  ];
  return [...new Set(guarded.map(keyOf))].map((key) => {
    const values = nextValues.get(key);
    return values ? `${key} = ${values.join(', ')}` : `${key} is removed`;
  });
}
