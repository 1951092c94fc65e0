import type { ReactElement, ReactNode } from 'react';
import styles from './table.module.css';

export interface Column {
  name: string;
  /** In pixels, or a share. Columns with no width share the rest. */
  width?: number | `${number}%`;
  /** Named for screen readers only, as a column of buttons is. */
  unlabelled?: boolean;
}

interface TableProps {
  label: string;
  columns: readonly Column[];
  /** The `tr` elements. A cell that is too long is cut, unless it has `data-wrap`. */
  children: ReactNode;
}

export function Table({ label, columns, children }: TableProps): ReactElement {
  return (
    <table className={styles.table} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, width, unlabelled }) => (
            <th key={name} scope="col" style={{ width }}>
              <span className={unlabelled ? 'visually-hidden' : undefined}>{name}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
