import { formatBytes } from '@shared/display/quantities';
import { changesWorthListing, REHEARSAL_CAVEAT, type Rehearsal } from '@shared/rehearsal';
import type { ReactElement } from 'react';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Fact, Facts } from '../../ui/facts';
import { HostText } from '../hosts/host-text';
import { FileChangeRow } from './file-change-row';
import styles from './rehearsal.module.css';

interface RehearsalReportProps {
  host: string;
  rehearsal: Rehearsal;
  /** How many of the first changes start with their diff shown. */
  openDiffs: number;
}

export function RehearsalCaveat(): ReactElement {
  return <p className={styles.aside}>{REHEARSAL_CAVEAT}</p>;
}

export function RehearsalReport({
  host,
  rehearsal,
  openDiffs,
}: RehearsalReportProps): ReactElement {
  const { git, hosts, output, omitted_bytes, limits } = rehearsal;
  const changes = changesWorthListing(rehearsal);
  const omission = omitted_bytes > 0 ? `without its first ${formatBytes(omitted_bytes)}` : '';
  return (
    <div className={styles.report}>
      {/* First, so that a short list of changes is never taken for the whole. */}
      {limits.map((limit) => (
        <p key={limit} className={styles.limit}>
          <HostText host={host} text={limit} />
        </p>
      ))}
      {git?.map((sentence, index) => (
        <p key={index}>
          <AgentText text={sentence} />
        </p>
      ))}
      {changes.length > 0 && (
        <ul aria-label="Changes">
          {changes.map((change, index) => (
            <FileChangeRow key={index} host={host} change={change} startsOpen={index < openDiffs} />
          ))}
        </ul>
      )}
      <Facts>
        <Fact name="Hosts tried">
          {hosts.length === 0 ? (
            'none'
          ) : (
            <code>
              <AgentText text={hosts.join(', ')} />
            </code>
          )}
        </Fact>
        <Fact name="Output">{output === '' ? 'none' : omission}</Fact>
      </Facts>
      {output !== '' && <CodeBlock label="Rehearsal output" text={output.trimEnd()} />}
    </div>
  );
}
