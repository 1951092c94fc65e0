import { createHash } from 'node:crypto';
import { ROOT_OWNER } from '@shared/session';

const MAX_KIND_CHARS = 40;
const DIGEST_CHARS = 8;

/** Such as `/root/explore-3fa91c07`. Ids are digested because some differ only in the middle. */
export function subAgentOwner(kind: string, id: string): string {
  const name = kind.toLowerCase().replace(/\W+/g, '-').slice(0, MAX_KIND_CHARS) || 'agent';
  const digest = createHash('sha256').update(id).digest('hex').slice(0, DIGEST_CHARS);
  return `${ROOT_OWNER}/${name}-${digest}`;
}
