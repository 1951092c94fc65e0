import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { classes } from './classes';
import styles from './fields.module.css';

/** Sets the field in the code font. */
type Code = { code?: boolean };

export function TextInput({
  code,
  className,
  ...rest
}: ComponentProps<'input'> & Code): ReactElement {
  const names = classes(styles.control, code && styles.code, className);
  return <input className={names} spellCheck={false} {...rest} />;
}

export function TextArea({
  code,
  className,
  ...rest
}: ComponentProps<'textarea'> & Code): ReactElement {
  const names = classes(styles.control, styles.area, code && styles.code, className);
  return <textarea className={names} spellCheck={false} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactElement {
  return <select className={classes(styles.control, styles.select, className)} {...rest} />;
}

export function Checkbox({
  label,
  ...rest
}: ComponentProps<'input'> & { label: string }): ReactElement {
  return (
    <label className={styles.checkbox}>
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}

/** Labels the one control that it holds. */
export function Field({ label, hint, children }: FieldProps): ReactElement {
  return (
    <div className={styles.field}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child. */}
      <label className={styles.field}>
        <span className={styles.label}>{label}</span>
        {children}
      </label>
      {hint && <p className={styles.hint}>{hint}</p>}
    </div>
  );
}
