import type { InboxItem } from '@shared/inbox';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Diff } from '../../ui/diff';
import { HostText } from '../hosts/host-text';
import styles from './inbox.module.css';

/** What an item is about. A question's form draws its own. */
export function ItemBody({ host, item }: { host: string; item: InboxItem }): ReactElement {
  const shorten = useShortPath(host);
  const diff = 'diff' in item ? item.diff : undefined;
  const isWatchdecksText = item.kind === 'protected_change' || item.kind === 'alert';
  const isCode = item.kind === 'permission' || item.kind === 'terminal';
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className={styles.body} tabIndex={0}>
      {item.kind === 'protected_change' && (
        <code className={styles.words}>
          <AgentText text={shorten(item.path)} />
        </code>
      )}
      {isCode ? (
        <CodeBlock label="Request" text={item.text} />
      ) : (
        <p className={styles.words} data-kind={item.kind}>
          {isWatchdecksText ? (
            <HostText host={host} text={item.text} />
          ) : (
            <AgentText text={item.text} />
          )}
        </p>
      )}
      {diff && <Diff label="Diff" diff={diff} />}
    </div>
  );
}
