import type { Decision } from '@shared/approval';
import type { Grants, Network } from '@shared/boundary';
import { formatMoment, SECOND_MS } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { describeSecretGrant } from '@shared/secret-grant';
import { boundaryOf } from '@shared/transcript/marks';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { showResult } from '../../stores/show-result';
import { AgentText } from '../../ui/agent-text';
import { Button } from '../../ui/button';
import { Fact, Facts } from '../../ui/facts';
import styles from './history.module.css';

type Shorten = (path: string) => string;

const VERDICTS: Record<Decision['verdict'], string> = {
  allow: 'Allowed',
  ask: 'Held',
  deny: 'Denied',
};

const DECIDERS: Record<Decision['by'], string> = {
  mode: 'the mode',
  rule: 'a rule',
  profile: 'a profile',
  operator: 'the operator',
  reviewer: 'the reviewer',
  scan: 'the static scan',
  sandbox: 'the sandbox',
  timeout: 'a timeout',
};

function describeReach(
  network: Network,
  paths: Pick<Grants['paths'][number], 'access' | 'path'>[],
  shorten: Shorten,
): string[] {
  const hosts = Array.isArray(network) ? `network to ${network.join(', ')}` : 'network';
  const reach = paths.map(({ access, path }) => `${access} ${shorten(path)}`);
  return network === false ? reach : [hosts, ...reach];
}

function describeRequest({ requested, owner, tty }: Execution, shorten: Shorten): string {
  const paths = (['read', 'write'] as const).flatMap((access) =>
    (requested?.[access] ?? []).map((path) => ({ access, path })),
  );
  const reach = [
    ...(requested?.bypass ? ['no sandbox'] : []),
    ...describeReach(requested?.network ?? false, paths, shorten),
    ...(requested?.secrets ?? []).map((name) => `the secret ${name}`),
    ...(tty ? ['a terminal'] : []),
  ];
  return `${owner} asked for ${reach.join(', ') || "nothing beyond the session's boundary"}.`;
}

function describeDecision(decision: Decision, shorten: Shorten): string {
  const { verdict, grants, reason, note } = decision;
  const given =
    verdict === 'allow' && grants
      ? [
          ...describeReach(grants.network, grants.paths, shorten),
          ...(grants.secrets ?? []).map(describeSecretGrant),
        ]
      : [];
  return [reason, given.length > 0 && `Granted: ${given.join(', ')}.`, note && `Note: “${note}”`]
    .filter(Boolean)
    .join(' ');
}

function describeHeld(execution: Execution, shorten: Shorten): string {
  const { sandbox, started_at, state, ending } = execution;
  if (started_at === undefined && ending !== 'lost') {
    return state === 'finished' ? 'Nothing ran.' : 'It has not started.';
  }
  if (sandbox.enforcement === 'none')
    return sandbox.bypass ? 'None: a bypass.' : 'None: full access.';
  const reach = describeReach(sandbox.network, sandbox.grants, shorten).join(', ');
  const strength = sandbox.enforcement === 'full' ? 'confined' : boundaryOf(execution);
  return `${sandbox.tier}, ${strength}, with ${reach || 'no network'}. ${sandbox.caveat ?? ''}`;
}

interface AuditTrailProps {
  host: string;
  execution: Execution;
  decisions: Decision[];
}

/** What was asked, who or what decided, and the boundary that held. */
export function AuditTrail({ host, execution, decisions }: AuditTrailProps): ReactElement {
  const shorten = useShortPath(host);
  const { execution_id: executionId, requested, created_at } = execution;
  return (
    <section className={styles.audit} aria-label="Audit trail">
      <Facts>
        <Fact name="Asked">
          <AgentText text={describeRequest(execution, shorten)} />{' '}
          <time className="muted">{formatMoment(created_at)}</time>
        </Fact>
        {requested?.justification && (
          <Fact name="The agent said">
            “<AgentText text={requested.justification} />”
          </Fact>
        )}
        {decisions.map((decision, index) => (
          <Fact key={index} name={`${VERDICTS[decision.verdict]} by ${DECIDERS[decision.by]}`}>
            <AgentText text={describeDecision(decision, shorten)} />{' '}
            {decision.at - created_at >= SECOND_MS && (
              <time className="muted">{formatMoment(decision.at)}</time>
            )}
          </Fact>
        ))}
        <Fact name="Boundary held">
          <AgentText text={describeHeld(execution, shorten)} />
        </Fact>
      </Facts>
      <Button variant="link" onClick={() => void showResult({ host, executionId })}>
        Show in session
      </Button>
    </section>
  );
}
