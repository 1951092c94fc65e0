import { createHash } from 'node:crypto';
import { ROOT_OWNER } from '@shared/session';

const MAX_KIND_CHARS = 40;
const DIGEST_CHARS = 8;

/** A kind of sub-agent, as its owner path spells it. */
export function ownerKind(kind: string): string {
  return kind.toLowerCase().replace(/\W+/g, '-').slice(0, MAX_KIND_CHARS) || 'agent';
}

/** Such as `/root/explore-3fa91c07`. Ids are digested because some differ only in the middle. */
export function subAgentOwner(kind: string, id: string): string {
  const digest = createHash('sha256').update(id).digest('hex').slice(0, DIGEST_CHARS);
  return `${ROOT_OWNER}/${ownerKind(kind)}-${digest}`;
}
