import type { Card } from '@shared/approval';
import { Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { HostText } from '../hosts/host-text';
import styles from './inbox.module.css';
import { warningsOf } from './wording';

interface CardNotesProps {
  host: string;
  card: Card;
  trees: Record<string, string>;
}

/** What the operator should know before approving, and why they are asked. */
export function CardNotes({ host, card, trees }: CardNotesProps): ReactElement {
  return (
    <ul className={styles.notes}>
      {warningsOf(card, trees).map((warning) => (
        <li key={warning}>
          <TriangleAlert role="img" aria-label="Warning" />
          <HostText host={host} text={warning} />
        </li>
      ))}
      <li data-tone="neutral">
        <Info role="img" aria-label="Why you are asked" />
        <HostText host={host} text={card.reason} />
      </li>
    </ul>
  );
}
