import { holdsWork } from '@shared/api/hosting';
import { messageOf } from '@shared/errors';
import { type ReactElement, useState } from 'react';
import { call } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { onHost, useShortPath } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { showToast } from '../../stores/toasts';
import { AgentText, CodeBlock } from '../../ui/agent-text';
import { Callout } from '../../ui/callout';
import { FormDialog } from '../../ui/dialog';
import { HostText } from '../hosts/host-text';
import styles from './hosted.module.css';

function WorkList({ title, entries }: { title: string; entries: string[] }): ReactElement | null {
  if (entries.length === 0) return null;
  return (
    <div>
      <strong>
        {title} · {entries.length}
      </strong>
      <CodeBlock label={title} text={entries.join('\n')} className={styles.work} />
    </div>
  );
}

/** Shows what a worktree holds, and removes no more than it showed. */
export function RemoveWorktreeDialog({ host, path }: { host: string; path: string }): ReactElement {
  const shorten = useShortPath(host);
  const { data: work, error, refetch } = useQuery(host, 'worktrees.inspect', { path });
  const [problem, setProblem] = useState<string>();
  const message = problem ?? error?.message;

  async function remove(): Promise<boolean> {
    if (work === undefined) return false;
    try {
      const { undo_id } = await call(host, 'worktrees.remove', { path, digest: work.digest });
      if (undo_id) showToast('info', `Removed. "watchdeck undo ${undo_id}" brings its files back.`);
      return true;
    } catch (failure) {
      setProblem(messageOf(failure));
      refetch();
      return false;
    }
  }

  return (
    <FormDialog
      title={`Remove this worktree${onHost(host)}?`}
      submitLabel={work && holdsWork(work) ? 'Remove it with this work' : 'Remove'}
      danger
      onSubmit={remove}
      onClose={closeDialog}
    >
      <code>
        <AgentText text={shorten(path)} />
      </code>
      {work && (
        <>
          <WorkList title="Not committed" entries={work.uncommitted} />
          <WorkList title="Not tracked" entries={work.untracked} />
          <WorkList title="Not pushed" entries={work.unpushed} />
          <WorkList title="Lost for good" entries={work.not_kept} />
          <p className="muted">
            {holdsWork(work)
              ? `A checkpoint keeps its ${work.not_kept.length > 0 ? 'other ' : ''}files, and its branch keeps its commits.`
              : 'It holds no work of its own.'}{' '}
            Its session is closed.
          </p>
        </>
      )}
      {message && (
        <Callout tone="danger" role="alert">
          <HostText host={host} text={message} />
        </Callout>
      )}
    </FormDialog>
  );
}
