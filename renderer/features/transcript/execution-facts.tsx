import type { SandboxReport } from '@shared/boundary';
import { formatDuration, formatMoment } from '@shared/display/quantities';
import type { Execution } from '@shared/execution';
import { describeEnding, eventCountOf, expiryOf } from '@shared/transcript/status';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Fact, Facts } from '../../ui/facts';
import styles from './details.module.css';

function describeBoundary(sandbox: SandboxReport, shorten: (path: string) => string): string {
  if (sandbox.enforcement === 'none') return 'none';
  const { network } = sandbox;
  return [
    sandbox.tier,
    `network ${Array.isArray(network) ? `to ${network.join(', ')}` : network ? 'on' : 'off'}`,
    ...sandbox.grants.map(({ access, path }) => `${access} ${shorten(path)}`),
  ].join(' · ');
}

interface ExecutionFactsProps {
  host: string;
  execution: Execution;
}

export function ExecutionFacts({ host, execution }: ExecutionFactsProps): ReactElement {
  const shorten = useShortPath(host);
  const { command, description, cwd, started_at, wall_ms, kind, hosts } = execution;
  const ending = describeEnding(execution);
  const expiry = execution.state === 'finished' ? undefined : expiryOf(execution);
  return (
    <Facts>
      <Fact name="Command">
        <CodeBlock label="Full command" text={command} className={styles.command} />
      </Fact>
      {description && kind !== 'monitor' && (
        <Fact name="Purpose">
          <AgentText text={description} />
        </Fact>
      )}
      <Fact name="Folder">
        <code>
          <AgentText text={shorten(cwd)} />
        </code>
      </Fact>
      {started_at !== undefined && (
        <>
          <Fact name="Boundary">
            <AgentText text={describeBoundary(execution.sandbox, shorten)} />
          </Fact>
          <Fact name="Started">{formatMoment(started_at)}</Fact>
        </>
      )}
      {hosts && hosts.length > 0 && (
        <Fact name="Contacted">
          <AgentText
            text={hosts.map((to) => (to.allowed ? to.host : `${to.host} (refused)`)).join(', ')}
          />
        </Fact>
      )}
      {kind === 'monitor' && <Fact name="Reported">{eventCountOf(execution)}</Fact>}
      {expiry && <Fact name="Runs">{expiry}</Fact>}
      {ending && (
        <Fact name="Ending">
          {ending}
          {started_at !== undefined && wall_ms !== undefined && ` · ${formatDuration(wall_ms)}`}
        </Fact>
      )}
    </Facts>
  );
}
