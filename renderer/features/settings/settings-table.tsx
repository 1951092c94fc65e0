import type { Setting } from '@shared/api/settings';
import type { ReactElement, ReactNode } from 'react';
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
  settings: readonly Setting[];
  /** The way to change a setting, where there is one. */
  control?(setting: Setting): ReactNode;
}

export function SettingsTable({
  title,
  about,
  settings,
  control,
}: SettingsTableProps): ReactElement {
  return (
    <section className={styles.section}>
      <h2>
        {title} <span className="muted">{about}</span>
      </h2>
      <Table label={title} columns={COLUMNS}>
        {settings.map((setting) => {
          const { key, current, default: usual, source, new_sessions_only } = setting;
          return (
            <tr key={key}>
              <td data-wrap>
                <code>{key}</code>

                {new_sessions_only && <p className={styles.aside}>Reaches only new sessions</p>}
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
                <span className={styles.control}>{control?.(setting)}</span>
              </td>
            </tr>
          );
        })}
      </Table>
    </section>
  );
}
