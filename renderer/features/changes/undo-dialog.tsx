import type { UndoPlan, UndoStep } from '@shared/changes';
import { countWrites, describeUndo } from '@shared/display/changes';
import { formatCount } from '@shared/display/quantities';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { useQuery } from '../../stores/query';
import { showToast } from '../../stores/toasts';
import { AgentText } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { Checkbox } from '../../ui/fields';
import type { Tone } from '../../ui/tone';
import styles from './changes.module.css';
import { DoubtBadge, PathText } from './file-line';

const EFFECTS: Record<UndoStep['effect'], { label: string; tone: Tone }> = {
  conflict: { label: 'Conflict', tone: 'danger' },
  skip: { label: 'Leave alone', tone: 'neutral' },
  merge: { label: 'Merge', tone: 'info' },
  restore: { label: 'Restore', tone: 'success' },
  remove: { label: 'Remove', tone: 'warning' },
};

function Steps({ plan }: { plan: UndoPlan }): ReactElement {
  if (plan.steps.length === 0) return <p>Every file is already as it was before.</p>;
  return (
    <div className={styles.box}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <ul className={styles.list} aria-label="What the undo does" tabIndex={0}>
        {plan.steps.map(({ path, effect, note, doubt, protected: isProtected }) => (
          <li key={path} className={styles.file}>
            <span className={styles.effect} data-tone={EFFECTS[effect].tone}>
              {EFFECTS[effect].label}
            </span>
            <PathText path={path} />
            {isProtected && <Badge tone="danger">protected path</Badge>}
            <DoubtBadge doubt={doubt} />
            <span className={styles.remark}>{note ?? doubt}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

interface UndoDialogProps {
  host: string;
  id: string;
  paths?: string[];
}

/** Shows what an undo would do, and carries out exactly that. */
export function UndoDialog({ host, id, paths }: UndoDialogProps): ReactElement {
  const [includesDoubtful, setIncludesDoubtful] = useState(false);
  const [isBusy, setBusy] = useState(false);
  const request = { id, paths, include_doubtful: includesDoubtful };
  const { data: plan, error, refetch } = useQuery(host, 'changes.plan_undo', request);
  const writes = plan ? countWrites(plan) : 0;

  async function undo({ fingerprint }: UndoPlan): Promise<void> {
    const result = await call(host, 'changes.undo', { ...request, fingerprint });
    showToast(
      countWrites(result) < writes ? 'danger' : 'success',
      `Undone: ${describeUndo(result)}`,
    );
  }

  async function confirm(): Promise<void> {
    if (plan === undefined) return;
    setBusy(true);
    if (await attempt(undo(plan))) return closeDialog();
    setBusy(false);
    refetch();
  }

  const footer = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button variant="primary" disabled={writes === 0 || isBusy} onClick={() => void confirm()}>
        {writes > 0 ? `Undo ${formatCount(writes, 'file')}` : 'Undo'}
      </Button>
    </>
  );
  return (
    <Dialog title="Undo changes" size="large" footer={footer} onClose={closeDialog}>
      <div className="stack">
        {error && (
          <Callout tone="danger" role="alert">
            {error.message}
          </Callout>
        )}
        {plan ? <Steps plan={plan} /> : !error && <p className="muted">Comparing the files…</p>}
        {(includesDoubtful || Boolean(plan?.doubtful)) && (
          <Checkbox
            label="Also undo the changes that may be another's"
            checked={includesDoubtful}
            onChange={(event) => setIncludesDoubtful(event.target.checked)}
          />
        )}
        {plan?.caveats.map((caveat) => (
          <Callout key={caveat} tone="warning">
            <AgentText text={caveat} />
          </Callout>
        ))}
        {writes > 0 && (
          <p className="muted">
            Only files are restored. The agent is told, and you can take the undo back.
          </p>
        )}
      </div>
    </Dialog>
  );
}
