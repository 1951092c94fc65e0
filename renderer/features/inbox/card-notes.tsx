import type { Card } from '@shared/approval';
import { warningsOf } from '@shared/display/card-warnings';
import { TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import { HostText } from '../hosts/host-text';
import styles from './inbox.module.css';
import { withTrees } from './wording';

interface CardNotesProps {
  host: string;
  card: Card;
  trees: Record<string, string>;
}

/** What the operator should know before approving. */
export function CardNotes({ host, card, trees }: CardNotesProps): ReactElement | null {
  const warnings = [
    ...Object.entries(trees).map(([path, tree]) => `You chose all of ${tree} in place of ${path}.`),
    ...warningsOf(withTrees(card, trees)),
  ];
  if (warnings.length === 0) return null;
  return (
    <ul className={styles.notes}>
      {warnings.map((warning) => (
        <li key={warning}>
          <TriangleAlert role="img" aria-label="Warning" />
          <HostText host={host} text={warning} />
        </li>
      ))}
    </ul>
  );
}
