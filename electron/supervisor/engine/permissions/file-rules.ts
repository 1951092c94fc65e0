import { createHash } from 'node:crypto';
import { truncateSync, writeFileSync } from 'node:fs';
import { messageOf, WatchdeckError } from '@shared/errors';
import { type CommandRule, type RuleAction, ruleActionSchema } from '@shared/rule';
import { isScalar, isSeq } from 'yaml';
import type { Config } from '../../base/config/schema';
import { parseForEditing, printLike, removeItem } from '../../base/config/yaml-edit';
import { decodeYaml, readYamlBytes } from '../../base/config/yaml-file';
import type { Policy } from './policy-file';

const DIGEST_CHARS = 7;
const ANY_ARGUMENTS = ' *';

/** Its id comes from its content, so that its last use outlasts a reload. */
function fileRule(source: CommandRule['source'], action: RuleAction, pattern: string): CommandRule {
  const digest = createHash('sha256').update(`${source} ${action} ${pattern}`).digest('hex');
  return { id: `f${digest.slice(0, DIGEST_CHARS)}`, source, action, pattern };
}

/** The rules that `config.yml` and the policy file hold. */
export function rulesInFiles({ rules }: Config, policy: Policy): CommandRule[] {
  const configured = ruleActionSchema.options.flatMap((action) =>
    [...new Set(rules[action])].map((pattern) => fileRule('config', action, pattern)),
  );
  const listed = (['allow', 'deny'] as const).flatMap((action) =>
    [...new Set(policy[action])].map((name) =>
      fileRule('policy_file', action, name + ANY_ARGUMENTS),
    ),
  );
  return [...configured, ...listed];
}

function withoutRule(
  original: Buffer,
  { source, action, pattern }: CommandRule,
  isJson: boolean,
): string {
  const document = parseForEditing(decodeYaml(original));
  const isConfig = source === 'config';
  const list = document.getIn(isConfig ? ['rules', action] : [action]);
  const entry = isConfig ? pattern : pattern.slice(0, -ANY_ARGUMENTS.length);
  const isEntry = (item: unknown): boolean => isScalar(item) && item.value === entry;
  if (document.errors.length > 0) throw new Error('the file is invalid at the moment');
  if (!isSeq(list) || !list.items.some(isEntry))
    throw new Error('it is not a plain entry of its list');
  while (list.items.some(isEntry)) removeItem(list, list.items.findIndex(isEntry));
  if (isJson) return `${JSON.stringify(document.toJS(), undefined, 2)}\n`;
  return printLike(original, document);
}

/** Deletes a rule from the file that holds it, and keeps the rest with its comments. */
export function deleteFromFile(rule: CommandRule, path: string): void {
  try {
    const text = withoutRule(readYamlBytes(path), rule, path.endsWith('.json'));
    // In place: a new file would slip out from under the read-only mounts of running commands.
    writeFileSync(path, text, { flag: 'r+' });
    truncateSync(path, Buffer.byteLength(text));
  } catch (error) {
    throw new WatchdeckError(
      'rule_in_file',
      `Rule ${rule.id} could not be deleted from ${path}: ${messageOf(error)}. Delete it there by hand.`,
    );
  }
}
