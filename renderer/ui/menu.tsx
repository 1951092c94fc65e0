import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix, Popover as RadixPopover } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { classes } from './classes';
import styles from './menu.module.css';

interface MenuProps {
  trigger: ReactElement;
  children: ReactNode;
}

export function Menu({ trigger, children }: MenuProps): ReactElement {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.surface} align="end" sideOffset={6} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, onSelect, children }: MenuItemProps): ReactElement {
  return (
    <Radix.Item className={styles.item} onSelect={onSelect}>
      <Icon aria-hidden className={styles.mark} />
      {children}
    </Radix.Item>
  );
}

export function MenuSeparator(): ReactElement {
  return <Radix.Separator className={styles.separator} />;
}

export interface Choice<Value extends string> {
  value: Value;
  label: ReactNode;
  description?: string;
}

interface MenuChoicesProps<Value extends string> {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChoose(value: Value): void;
}

export function MenuChoices<Value extends string>({
  label,
  value,
  choices,
  onChoose,
}: MenuChoicesProps<Value>): ReactElement {
  return (
    <Radix.RadioGroup value={value} aria-label={label}>
      <Radix.Label className={classes(styles.label, 'eyebrow')}>{label}</Radix.Label>
      {choices.map((choice) => (
        <Radix.RadioItem
          key={choice.value}
          value={choice.value}
          className={styles.item}
          onSelect={() => onChoose(choice.value)}
        >
          <span className={styles.mark}>{choice.value === value && <Check aria-hidden />}</span>
          <span>
            {choice.label}
            {choice.description && <span className={styles.description}>{choice.description}</span>}
          </span>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

/** A small panel beside the button that opens it. */
export function Popover({ trigger, label, children }: MenuProps & { label: string }): ReactElement {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          className={classes(styles.surface, styles.popover)}
          aria-label={label}
          align="end"
          sideOffset={6}
          collisionPadding={8}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
