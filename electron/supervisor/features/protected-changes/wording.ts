import { CLIENT_NAMES, CLIENTS } from '@shared/clients';
import type { InboxItem } from '@shared/inbox';
import { KIB } from '@shared/limits';
import { createTwoFilesPatch, OMIT_HEADERS } from 'diff';
import { type Power, runsProgram } from '../../engine/sandbox/powers';
import type { Content, Sighting } from './survey';

const MAX_LISTED_POWERS = 5;
const MAX_POWER_CHARS = 200;
const MAX_DIFF_CHARS = 32 * KIB;
const MAX_DIFF_EDITS = 1000;

export type ChangeItem = Extract<InboxItem, { kind: 'protected_change' }>;

/** Such as "can run a program: core.pager = less". What runs comes first. */
export function describePowers(powers: Power[]): string {
  const ordered = powers.toSorted((one, other) => one.kind.localeCompare(other.kind));
  const listed = ordered
    .slice(0, MAX_LISTED_POWERS)
    .map(({ what }) => what.slice(0, MAX_POWER_CHARS));
  if (powers.length > listed.length) listed.push(`and ${powers.length - listed.length} more`);
  const effect = runsProgram(powers)
    ? 'can run a program outside the sandbox'
    : 'can widen permissions';
  return `${effect}: ${listed.join('; ')}`;
}

function shownText(content: Content | undefined): string | undefined {
  return content?.link === undefined ? content?.text : `A link to ${content.link}\n`;
}

export function diffOf(before: Content | undefined, after: Content): string | undefined {
  const text = shownText(after);
  if (text === undefined) return undefined;
  const options = { maxEditLength: MAX_DIFF_EDITS, headerOptions: OMIT_HEADERS };
  const patch = createTwoFilesPatch('', '', shownText(before) ?? '', text, '', '', options);
  const diff = patch ?? text.replace(/^/gm, '+');
  if (diff.length <= MAX_DIFF_CHARS) return diff;
  return `${diff.slice(0, MAX_DIFF_CHARS)}\n… The diff is cut here. Read the file for the rest.`;
}

export function settingsOf({
  place,
  project,
}: Pick<Sighting, 'place' | 'project'>): ChangeItem['settings_of'] {
  const [top = ''] = place.name.split('/');
  const client = CLIENT_NAMES.find((name) => CLIENTS[name].workspaceSettings.includes(top));
  return client && { client, folder: project };
}
