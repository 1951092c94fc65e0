import { resolve } from 'node:path';
import type { Grants } from '@shared/boundary';
import { WatchdeckError } from '@shared/errors';
import type { Case } from './case';
import { mergeGrants } from './grant-sets';
import { decide } from './judge';
import { rulesFromOffer } from './remembering';
import type { Acceptance, Answer, Approval, Question } from './verdict';

const WORDING = {
  once: 'The operator allowed it once.',
  session: 'The operator allowed it, and had it remembered for the session.',
  workspace: 'The operator allowed it, and had it remembered for the workspace.',
};

/** The operator's choice of containing folders, each checked against what the card offered. */
function chosenTrees({ card }: Question, approval: Approval): Map<string, string> {
  const offered = new Map(Object.entries(card.containing_trees ?? {}));
  const trees = new Map<string, string>();
  for (const [path, folder] of Object.entries(approval.trees ?? {})) {
    if (folder === path) continue;
    const choices = offered.get(path) ?? [];
    if (!choices.includes(resolve(folder))) {
      const advice =
        choices.length > 0 ? `Choose one of: ${choices.join(', ')}` : 'The card offers none';
      throw new WatchdeckError(
        'invalid_grant',
        `${folder} cannot be opened in place of ${path}. ${advice}.`,
      );
    }
    trees.set(path, resolve(folder));
  }
  return trees;
}

function widen(grants: Grants, trees: ReadonlyMap<string, string>, facts: Case): Grants {
  const paths = grants.paths.map((grant) => {
    const folder = trees.get(grant.path);
    if (folder === undefined) return grant;
    const tree = facts.pathGrants.resolve(folder, grant.access);
    if (tree.path === folder && tree.scope === 'tree') return tree;
    throw new WatchdeckError(
      'invalid_grant',
      `${folder} has changed since the card was raised. Deny it, so that the agent asks again.`,
    );
  });
  return mergeGrants({ ...grants, paths });
}

/** What an approval gives and what it stores. Throws where the operator's choices are invalid. */
export function readApproval(question: Question, approval: Approval, facts: Case): Acceptance {
  const { scope } = approval;
  const trees = chosenTrees(question, approval);
  const authority = {
    ...question.authority,
    grants: widen(question.authority.grants, trees, facts),
  };
  const decision = { ...decide('allow', 'operator', WORDING[scope], authority), scope };
  const answer: Answer = { action: 'allow', authority, decision };
  const offer = question.card.remember;
  if (scope === 'once' || offer === undefined) return { answer, rules: [] };
  const grants = offer.grants && widen(offer.grants, trees, facts);
  return { answer, rules: rulesFromOffer({ ...offer, grants }, approval, facts) };
}
