import { formatMoment } from '@shared/display/quantities';
import { describeAction } from '@shared/display/tasks';
import type { Task } from '@shared/task';
import { CalendarCheck, CalendarOff, Ellipsis, Pencil, Play, Square, Trash2 } from 'lucide-react';
import type { MouseEvent, ReactElement } from 'react';
import { attempt, call } from '../../stores/api';
import { Age } from '../../ui/age';
import { CommandLine } from '../../ui/agent-text';
import { Badge } from '../../ui/badge';
import { IconButton } from '../../ui/button';
import { classes } from '../../ui/classes';
import { Menu, MenuItem, MenuSeparator } from '../../ui/menu';
import { RunBadge } from './run-badge';
import styles from './tasks.module.css';

interface TaskRowProps {
  host: string;
  task: Task;
  isChosen: boolean;
  onChoose(): void;
  onOpen(dialog: 'edit' | 'remove'): void;
}

function RunOrStop({ host, task }: { host: string; task: Task }): ReactElement {
  const { name, last_run } = task;
  const execution_id = last_run?.status === 'running' && last_run.execution?.execution_id;
  function onClick(event: MouseEvent): void {
    // The second click of a double click would stop the run that the first began.
    if (event.detail > 1) return;
    void attempt(
      execution_id
        ? call(host, 'executions.stop', { execution_id })
        : call(host, 'tasks.run', { name }),
    );
  }
  return (
    <IconButton
      icon={execution_id ? Square : Play}
      label={execution_id ? `Stop ${name}` : `Run ${name} now`}
      onClick={onClick}
    />
  );
}

export function TaskRow({ host, task, isChosen, onChoose, onOpen }: TaskRowProps): ReactElement {
  const { name, tier, schedule, next_run_at, held, last_run, last_skip } = task;
  const isDisabled = task.enabled === false;
  const toggle = (): void =>
    void attempt(call(host, 'tasks.update', { name, changes: { enabled: isDisabled && null } }));
  return (
    // The name is a button, whose click arrives here too.
    <tr className={styles.task} data-chosen={isChosen} onClick={onChoose}>
      <td>
        <div className={styles.heading}>
          <button type="button" className="truncate" aria-pressed={isChosen}>
            {name}
          </button>
          {task.message === undefined && tier !== 'workspace-write' && (
            <Badge tone={tier === 'read-only' ? 'neutral' : 'danger'}>{tier}</Badge>
          )}
        </div>
        <div className={styles.aside}>
          <CommandLine command={describeAction(task)} />
        </div>
      </td>
      <td data-wrap>
        {held ?? (next_run_at === undefined ? 'When you ask' : formatMoment(next_run_at))}
        <div className={classes(styles.aside, 'truncate')} title={schedule}>
          {schedule}
        </div>
      </td>
      <td data-wrap>
        {last_run ? (
          <span title={formatMoment(last_run.at)}>
            <RunBadge run={last_run} />{' '}
            <span className={styles.age}>
              <Age key={last_run.id} since={last_run.at} /> ago
            </span>
          </span>
        ) : (
          <span className="muted">never</span>
        )}
        {last_skip && <p className={styles.aside}>Skipped: {last_skip.reason}</p>}
      </td>
      <td>
        <div className={styles.buttons}>
          <RunOrStop host={host} task={task} />
          <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
            <MenuItem icon={Pencil} onSelect={() => onOpen('edit')}>
              Edit…
            </MenuItem>
            {schedule && (
              <MenuItem icon={isDisabled ? CalendarCheck : CalendarOff} onSelect={toggle}>
                {isDisabled ? 'Enable' : 'Disable'} its schedule
              </MenuItem>
            )}
            <MenuSeparator />
            <MenuItem icon={Trash2} onSelect={() => onOpen('remove')}>
              Remove…
            </MenuItem>
          </Menu>
        </div>
      </td>
    </tr>
  );
}
