import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import { summarizeEntry } from '@shared/display/inbox-entries';
import { maskSecrets } from '@shared/secrets';
import type { WaitingCard } from './overview';

const MAX_NAME_CHARS = 40;
const MAX_BODY_CHARS = 160;

export interface NotificationText {
  title: string;
  body: string;
}

/** One short line, with no secret and no character that could move or hide the others. */
function plainLine(text: string, maxChars: number): string {
  const line = revealHiddenCharacters(maskSecrets(text)).replace(/\s+/g, ' ').trim();
  if (line.length <= maxChars) return line;
  return `${line.slice(0, maxChars - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Linux desktops read a notification's body as markup, links and images included. */
function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function cardNotificationText(
  { host, sessionName, card }: WaitingCard,
  platform: NodeJS.Platform,
): NotificationText {
  const name = plainLine(sessionName ?? 'Watchdeck', MAX_NAME_CHARS);
  const who = host === LOCAL_HOST ? name : `${name} on ${host}`;
  const { request, subject } = summarizeEntry(card);
  const body = plainLine(subject, MAX_BODY_CHARS);
  return {
    title: `${who} ${request}`,
    body: platform === 'linux' ? escapeMarkup(body) : body,
  };
}
