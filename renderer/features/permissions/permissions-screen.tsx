import { RULES_TOPIC } from '@shared/api/permissions';
import {
  type CommandRule,
  describeGrants,
  describeSource,
  patternsOf,
  type Rule,
} from '@shared/rule';
import { Plus, ShieldCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { TextInput } from '../../ui/fields';
import { EmptyState, Screen } from '../../ui/screen';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { AddRuleDialog } from './add-rule-dialog';
import { ClientRuleTable } from './client-rule-table';
import { CommandTrial } from './command-trial';
import styles from './permissions.module.css';
import { type Place, PlaceSelect, useOpenSessions } from './place-select';
import { RuleTable } from './rule-table';
import { SecretsSection } from './secrets-section';
import { RULE_ACTIONS } from './wording';

const GROUPS: readonly { title: string; about: string; actions: readonly Rule['action'][] }[] = [
  {
    title: 'Rules',
    about: 'Whether a command runs. The strictest match wins.',
    actions: RULE_ACTIONS,
  },
  {
    title: 'Profiles',
    about: 'What matching commands may reach with no card.',
    actions: ['bypass', 'grant'],
  },
];

function mentions(rule: Rule, filter: string): boolean {
  const facts = [
    rule.id,
    rule.action,
    rule.workspace,
    rule.client,
    describeSource(rule),
    ...patternsOf(rule),
  ];
  if (rule.action === 'grant') facts.push(rule.name, ...describeGrants(rule.grants));
  return facts.join('\n').toLowerCase().includes(filter.trim().toLowerCase());
}

function isClients(rule: Rule): rule is CommandRule {
  return rule.source === 'client';
}

function Groups({ host, rules }: { host: string; rules: readonly Rule[] }): ReactElement[] {
  return GROUPS.flatMap(({ title, about, actions }) => {
    const members = actions.flatMap((action) => rules.filter((rule) => rule.action === action));
    if (members.length === 0) return [];
    return (
      <section key={title} className={styles.section}>
        <h2>
          {title} <span className="muted">{about}</span>
        </h2>
        <RuleTable host={host} label={title} rules={members} />
      </section>
    );
  });
}

function HostPermissions({ host }: { host: string }): ReactElement {
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<Place>({});
  const [isAdding, setAdding] = useState(false);
  const sessions = useOpenSessions(host);
  const isOffered = sessions.some(
    ({ id, workspace }) => id === chosen.session_id || workspace === chosen.workspace,
  );
  const place = isOffered ? chosen : {};
  const { data, error } = useQuery(host, 'rules.list', place, { topic: RULES_TOPIC });
  const rules = data?.filter((rule) => mentions(rule, filter));
  const isNarrowed = isOffered || filter !== '';

  const actions = (
    <>
      <HostPicker />
      <TextInput
        type="search"
        className={styles.filter}
        aria-label="Filter rules"
        placeholder="Filter"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <PlaceSelect
        className={styles.filter}
        aria-label="In force in"
        host={host}
        place={place}
        anywhere="All places"
        onChoose={setChosen}
      />
      <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
        Add rule
      </Button>
    </>
  );
  return (
    <Screen title="Permissions" actions={actions}>
      {error && (
        <Callout tone="danger" role="alert">
          {error.message}
        </Callout>
      )}
      {sessions.length > 0 && <CommandTrial host={host} sessions={sessions} />}
      {rules && <Groups host={host} rules={rules.filter((rule) => !isClients(rule))} />}
      {rules?.some(isClients) && (
        <section className={styles.section}>
          <h2>
            The clients' own rules{' '}
            <span className="muted">They only tighten, and are changed in the client.</span>
          </h2>
          <ClientRuleTable host={host} rules={rules.filter(isClients)} />
        </section>
      )}
      {rules?.length === 0 && (
        <EmptyState icon={ShieldCheck} title={isNarrowed ? 'No rule matches' : 'No rules yet'}>
          {isNarrowed
            ? 'Change the filter or the place to see more.'
            : "Each session's mode and tier decide. What you allow for a session or a workspace is listed here, where you can revoke it."}
        </EmptyState>
      )}
      <SecretsSection host={host} />
      {isAdding && <AddRuleDialog host={host} onClose={() => setAdding(false)} />}
    </Screen>
  );
}

/** Every rule and profile of one host. */
export function PermissionsScreen(): ReactElement {
  const host = useChosenHost();
  return <HostPermissions key={host} host={host} />;
}
