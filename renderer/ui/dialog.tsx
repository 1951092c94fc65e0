import { messageOf } from '@shared/errors';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type FormEvent, type ReactElement, type ReactNode, useRef, useState } from 'react';
import { AgentText } from './agent-text';
import { Button, IconButton } from './button';
import { Callout } from './callout';
import { classes } from './classes';
import styles from './dialog.module.css';

interface ModalProps {
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** A bare modal surface, open while it is mounted. It must hold a `ModalTitle`. */
export function Modal({ className, onClose, children }: ModalProps): ReactElement {
  const [opener] = useState(document.activeElement);
  const isEdited = useRef(false);

  function returnFocus(event: Event): void {
    event.preventDefault();
    const focusIsLost = document.activeElement === document.body;
    if (focusIsLost && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.scrim} />
        <Radix.Content
          className={classes(styles.modal, className)}
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
          onInput={({ target }) => {
            isEdited.current ||= target instanceof Element && target.closest('form') !== null;
          }}
          // A stray click must not throw a half-filled form away.
          onInteractOutside={(event) => isEdited.current && event.preventDefault()}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export const ModalTitle = Radix.Title;

interface DialogProps {
  title: ReactNode;
  /** `full` nearly fills the window, and leaves padding and scrolling to its content. */
  size?: 'small' | 'large' | 'full';
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({
  title,
  size = 'small',
  footer,
  onClose,
  children,
}: DialogProps): ReactElement {
  return (
    <Modal className={styles[size]} onClose={onClose}>
      <ModalTitle className={classes(styles.title, 'truncate')}>{title}</ModalTitle>
      <div className={styles.body}>{children}</div>
      {footer && <div className={styles.footer}>{footer}</div>}
      <IconButton icon={X} label="Close" className={styles.close} onClick={onClose} />
    </Modal>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'footer'> {
  submitLabel: string;
  danger?: boolean;
  /** A rejection is shown in the dialog. That, or `false`, keeps it open, so no typing is lost. */
  onSubmit(): Promise<unknown>;
  renderProblem?(text: string): ReactNode;
}

/** A form, or with no fields a confirmation. */
export function FormDialog({
  submitLabel,
  danger,
  onSubmit,
  renderProblem = (text): ReactNode => <AgentText text={text} />,
  children,
  ...dialog
}: FormDialogProps): ReactElement {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    try {
      if ((await onSubmit()) !== false) dialog.onClose();
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      setBusy(false);
    }
  }
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => void submit(event)}
        onChange={() => setProblem(undefined)}
      >
        {children}
        {problem && (
          <Callout tone="danger" role="alert">
            {renderProblem(problem)}
          </Callout>
        )}
        <div className={styles.actions}>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} aria-disabled={busy}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
