import type { ReactElement } from 'react';
import { dismissToast, useToasts } from '../stores/toasts';
import { Button } from '../ui/button';
import { Callout } from '../ui/callout';
import styles from './app.module.css';

export function Toasts(): ReactElement {
  const toasts = useToasts((store) => store.toasts);
  return (
    <section className={styles.toasts} aria-label="Messages" aria-live="polite">
      {toasts.map(({ id, tone, text }) => (
        <div key={id} className={styles.toast}>
          <Callout
            tone={tone}
            action={
              tone === 'danger' && (
                <Button variant="link" onClick={() => dismissToast(id)}>
                  Dismiss
                </Button>
              )
            }
          >
            {text}
          </Callout>
        </div>
      ))}
    </section>
  );
}
