import { RULES_TOPIC } from '@shared/api/permissions';
import { WatchdeckError } from '@shared/errors';
import { type CommandRule, patternsOf, type Rule } from '@shared/rule';
import { configPath } from '../../base/config/config-path';
import { RuleStore } from '../../base/history/rule-store';
import { Emitter } from '../../base/runtime/emitter';
import { unusedId } from '../../base/runtime/ids';
import type { Services } from '../../base/services';
import { type Pattern, parsePattern } from '../../base/shell-syntax/pattern';
import { deleteFromFile, rulesInFiles } from './file-rules';
import { PolicyFile } from './policy-file';
import { workspaceKey } from './workspace-key';

const ID_LENGTH = 6;
const MAX_STORED_RULES = 5000;
/** A rule in constant use is written down, and announced, this often. */
const USE_PRECISION_MS = 10_000;

type Draft<Each> = Each extends Rule ? Omit<Each, 'id' | 'created_at'> : never;
export type RuleDraft = Draft<Rule>;

/** A rule with its patterns parsed. */
export interface Entry<Kind extends Rule = Rule> {
  rule: Kind;
  patterns: Pattern[];
}

function entryOf<Kind extends Rule>(rule: Kind): Entry<Kind> {
  return { rule, patterns: rule.action === 'bypass' ? [] : patternsOf(rule).map(parsePattern) };
}

function meaningOf(rule: RuleDraft): string {
  const ignored = ['id', 'created_at', 'source', 'identity', 'requested'];
  const facts = Object.entries(rule).sort(([first], [second]) => first.localeCompare(second));
  const relevant = facts.filter(([key, value]) => value !== undefined && !ignored.includes(key));
  return JSON.stringify(relevant, (key, value) => (ignored.includes(key) ? undefined : value));
}

/** Every rule and profile: the stored ones, those of `config.yml` and those of the policy file. */
export class RuleBook {
  readonly changed = new Emitter();
  readonly policy: PolicyFile;
  private readonly store: RuleStore;
  private readonly lastUses: Map<string, number>;
  private stored: Entry[];
  private fromFiles: Entry<CommandRule>[] = [];
  private readonly stopFollowing: () => void;

  constructor(private readonly services: Services) {
    this.store = new RuleStore(services.database);
    this.stored = this.store.list().map(entryOf);
    this.lastUses = this.store.lastUses();
    this.policy = new PolicyFile(services);
    this.readFiles();
    const reload = (): void => {
      this.readFiles();
      this.announce();
    };
    this.policy.changed.on(reload);
    this.stopFollowing = services.config.changed.on(reload);
  }

  dispose(): void {
    this.stopFollowing();
    this.policy.dispose();
  }

  inForce(place: { id?: string; workspace: string }): Entry[] {
    let key: string | undefined;
    const holds = ({ rule }: Entry): boolean => {
      if (rule.session_id !== undefined) return rule.session_id === place.id;
      if (rule.workspace === undefined) return true;
      key ??= workspaceKey(place.workspace);
      return rule.workspace === key;
    };
    return [...this.stored.filter(holds), ...this.fromFiles];
  }

  list(place?: { id?: string; workspace: string }): Rule[] {
    const entries = place ? this.inForce(place) : [...this.stored, ...this.fromFiles];
    return entries.map(({ rule }) => ({ ...rule, last_used_at: this.lastUses.get(rule.id) }));
  }

  /** Stores all the drafts or none. One that is already there is given back as it is. */
  add(drafts: readonly RuleDraft[]): Rule[] {
    const known = new Map(this.stored.map(({ rule }) => [meaningOf(rule), rule]));
    const added: Entry[] = [];
    const rules = drafts.map((draft) => {
      const existing = known.get(meaningOf(draft));
      if (existing) return existing;
      const id = unusedId(ID_LENGTH, (taken) => this.stored.some(({ rule }) => rule.id === taken));
      const rule: Rule = { id, ...draft, created_at: this.services.clock.now() };
      added.push(entryOf(rule));
      known.set(meaningOf(draft), rule);
      return rule;
    });
    if (this.stored.length + added.length > MAX_STORED_RULES) {
      throw new WatchdeckError(
        'too_many_rules',
        `At most ${MAX_STORED_RULES} rules can be stored. Remove some that are no longer used.`,
      );
    }
    this.store.insert(added.map((entry) => entry.rule));
    this.stored.push(...added);
    this.announce();
    return rules;
  }

  remove(id: string): void {
    const fromFile = this.fromFiles.find(({ rule }) => rule.id === id);
    if (fromFile) {
      const policyPath = fromFile.rule.source === 'policy_file' ? this.policy.path : undefined;
      deleteFromFile(fromFile.rule, policyPath ?? configPath(this.services.places));
      // The file is read again only a moment later.
      this.fromFiles = this.fromFiles.filter((entry) => entry !== fromFile);
      this.announce();
      return;
    }
    if (!this.stored.some(({ rule }) => rule.id === id)) {
      throw new WatchdeckError(
        'unknown_rule',
        `There is no rule ${id}. \`watchdeck rules list\` shows them all.`,
      );
    }
    this.discard([id]);
  }

  forgetSession(sessionId: string): void {
    const ids = this.stored.flatMap(({ rule }) => (rule.session_id === sessionId ? rule.id : []));
    if (ids.length > 0) this.discard(ids);
  }

  recordUse(rules: readonly Rule[]): void {
    for (const { id } of rules) {
      const now = this.services.clock.now();
      if (now - (this.lastUses.get(id) ?? 0) < USE_PRECISION_MS) continue;
      this.lastUses.set(id, now);
      this.store.recordUse(id, now);
      this.services.bus.publish({ type: 'changed', topic: RULES_TOPIC });
    }
  }

  private discard(ids: readonly string[]): void {
    this.store.remove(ids);
    this.stored = this.stored.filter(({ rule }) => !ids.includes(rule.id));
    for (const id of ids) this.lastUses.delete(id);
    this.announce();
  }

  private readFiles(): void {
    this.fromFiles = rulesInFiles(this.services.config.current, this.policy.current).map(entryOf);
  }

  private announce(): void {
    this.services.bus.publish({ type: 'changed', topic: RULES_TOPIC });
    this.changed.emit();
  }
}
