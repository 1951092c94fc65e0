import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import styles from './button.module.css';
import { classes } from './classes';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'quiet' | 'chip' | 'link';
  icon?: LucideIcon;
}

export function Button({
  variant = 'default',
  icon: Icon,
  className,
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={classes(styles.button, styles[variant], className)} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, className, ...rest }: IconButtonProps): ReactElement {
  return (
    <Button
      variant="quiet"
      aria-label={label}
      title={label}
      className={classes(styles.square, className)}
      {...rest}
    />
  );
}
