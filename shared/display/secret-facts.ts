import type { Card } from '../approval';
import { describeSecretScope, type SecretGrant, shortRemote } from '../secret-grant';

/** One labelled line of a card. */
export interface SecretFact {
  name: string;
  text: string;
  isCode?: boolean;
}

function factOf(grant: SecretGrant): SecretFact {
  switch (grant.kind) {
    case 'named':
      return { name: 'Secret', text: `${grant.name}, sent only to ${describeSecretScope(grant)}` };
    case 'git':
      return {
        name: grant.service === 'push' ? 'Remote' : 'Fetches',
        text: shortRemote(grant.url),
        isCode: true,
      };
    case 'sign':
      return { name: 'Signs', text: `commits and tags, with ${grant.key}` };
    case 'gh':
      return { name: 'GitHub', text: `all that your gh login can do at ${grant.host}` };
    case 'npm':
      return { name: 'Registry', text: `${grant.registry}, to ${grant.writes ? 'write' : 'read'}` };
  }
}

/** What a card says of the secrets that an approval would let the command use. */
export function secretFacts(card: Card): SecretFact[] {
  const { secrets = [] } = card.grants;
  const facts = secrets.map(factOf);
  if ('push' in card && card.push) facts.push({ name: 'Sends', text: card.push.sends });
  if (secrets.some(({ kind }) => kind !== 'named')) {
    facts.push({ name: 'Login', text: 'yours; the command never sees it' });
  }
  return facts;
}

/** For a card's heading, as in "Allow one secret?". */
export function summarizeSecrets(secrets: readonly SecretGrant[]): string[] {
  const named = secrets.filter(({ kind }) => kind === 'named').length;
  const parts = [
    named > 0 && (named === 1 ? 'one secret' : `${named} secrets`),
    secrets.some(({ kind }) => kind !== 'named' && kind !== 'sign') && 'your login',
    secrets.some(({ kind }) => kind === 'sign') && 'your signature',
  ];
  return parts.filter((part) => part !== false);
}
