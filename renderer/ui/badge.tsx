import type { ComponentProps, ReactElement } from 'react';
import styles from './badge.module.css';
import type { Tone } from './tone';

export function Badge({
  tone = 'neutral',
  ...rest
}: ComponentProps<'span'> & { tone?: Tone }): ReactElement {
  return <span className={styles.badge} data-tone={tone} {...rest} />;
}
