import type { CommandCard } from '@shared/approval';
import type { SecretGrant } from '@shared/secret-grant';
import type { Case } from './case';

/** What judging needs to know of secrets. The feature that holds them answers. */
export interface SecretNeeds {
  /** Throws for a name that is no secret's. */
  named(names: readonly string[]): SecretGrant[];
  /** The user's logins and keys that the command plainly needs. */
  implied(facts: Case): SecretGrant[];
  /** False for a remembered grant whose secret has since been removed or given another scope. */
  stillExists(grant: SecretGrant): boolean;
  describePush(facts: Case): CommandCard['push'];
}

export const NO_SECRETS: SecretNeeds = {
  named: () => [],
  implied: () => [],
  stillExists: () => false,
  describePush: () => undefined,
};
