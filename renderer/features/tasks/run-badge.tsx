import { describeRunStatus } from '@shared/display/tasks';
import type { TaskRun } from '@shared/task';
import type { ReactElement } from 'react';
import { Badge } from '../../ui/badge';
import type { Tone } from '../../ui/tone';

const TONES: Record<TaskRun['status'], Tone> = {
  running: 'info',
  succeeded: 'success',
  failed: 'danger',
  stopped: 'neutral',
  lost: 'warning',
  skipped: 'neutral',
};

export function RunBadge({ run }: { run: TaskRun }): ReactElement {
  const tone = run.execution?.state === 'awaiting_approval' ? 'warning' : TONES[run.status];
  return <Badge tone={tone}>{describeRunStatus(run)}</Badge>;
}
