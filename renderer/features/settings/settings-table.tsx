import type { Setting } from '@shared/api/settings';
import type { ReactElement } from 'react';
import { type Column, Table } from '../../ui/table';
import styles from './settings.module.css';

const COLUMNS: readonly Column[] = [
  { name: 'Setting', width: '42%' },
  { name: 'Value' },
  { name: 'Comes from', width: '33%' },
];

const UNCHOSEN_SOURCES = ['default', 'built-in'];

interface SettingsTableProps {
  title: string;
  about: string;
  settings: readonly (Setting & { comment?: string })[];
}

export function SettingsTable({ title, about, settings }: SettingsTableProps): ReactElement {
  return (
    <section className={styles.section}>
      <h2>
        {title} <span className="muted">{about}</span>
      </h2>
      <Table label={title} columns={COLUMNS}>
        {settings.map(({ key, current, default: usual, source, comment }) => (
          <tr key={key}>
            <td data-wrap>
              <code>{key}</code>
              {comment && <p className={styles.aside}>{comment}</p>}
            </td>
            <td data-wrap>
              {current === null ? (
                <span className="muted">none</span>
              ) : (
                <code>{String(current)}</code>
              )}
              {usual !== null && usual !== current && (
                <p className={styles.aside}>Default: {String(usual)}</p>
              )}
            </td>
            <td data-wrap className={UNCHOSEN_SOURCES.includes(source) ? 'muted' : undefined}>
              {source}
            </td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
