import { TASKS_TOPIC } from '@shared/api/tasks';
import type { Task } from '@shared/task';
import { CalendarClock, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../../stores/api';
import { onHost, useShortPath } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { FormDialog } from '../../ui/dialog';
import { EmptyState, Screen } from '../../ui/screen';
import { type Column, Table } from '../../ui/table';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { TaskDetails } from './task-details';
import { TaskDialog } from './task-dialog';
import { TaskRow } from './task-row';

const COLUMNS: readonly Column[] = [
  { name: 'Task' },
  { name: 'Next run', width: '24%' },
  { name: 'Last run', width: '24%' },
  { name: 'Actions', width: 80, unlabelled: true },
];

type OpenDialog = { type: 'add' } | { type: 'edit' | 'remove'; task: Task };

function HostTasks({ host }: { host: string }): ReactElement {
  const { data, error } = useQuery(host, 'tasks.list', {}, { topic: TASKS_TOPIC });
  const [chosenName, setChosenName] = useState<string>();
  const [dialog, setDialog] = useState<OpenDialog>();
  const shorten = useShortPath(host);
  const tasks = data?.tasks ?? [];
  const chosen = tasks.find((task) => task.name === chosenName) ?? tasks[0];
  const close = (): void => setDialog(undefined);

  const actions = (
    <>
      <HostPicker />
      <Button variant="primary" icon={Plus} onClick={() => setDialog({ type: 'add' })}>
        Add task
      </Button>
    </>
  );
  return (
    <Screen title="Tasks" subtitle={data && shorten(data.path)} actions={actions}>
      {error && (
        <Callout tone="danger" role="alert">
          {error.message}
        </Callout>
      )}
      {data?.problem && (
        <Callout tone="warning" title="The file is invalid">
          {tasks.length > 0 ? 'These are the tasks of its last good version.' : 'No task runs.'}{' '}
          Mend it in your editor before you change tasks here.
        </Callout>
      )}
      {data?.tasks.length === 0 && !data.problem && (
        <EmptyState icon={CalendarClock} title="No tasks yet">
          A task runs a command, starts an agent or sends a message, on a schedule or when you ask.
          Add one here, or with <code>watchdeck task add</code>.
        </EmptyState>
      )}
      {chosen && (
        <>
          <Table label="Tasks" columns={COLUMNS}>
            {tasks.map((task) => (
              <TaskRow
                key={task.name}
                host={host}
                task={task}
                isChosen={task === chosen}
                onChoose={() => setChosenName(task.name)}
                onOpen={(type) => setDialog({ type, task })}
              />
            ))}
          </Table>
          <TaskDetails key={chosen.name} host={host} task={chosen} />
        </>
      )}
      {dialog && dialog.type !== 'remove' && (
        <TaskDialog
          host={host}
          task={dialog.type === 'edit' ? dialog.task : undefined}
          onSaved={setChosenName}
          onClose={close}
        />
      )}
      {dialog?.type === 'remove' && (
        <FormDialog
          danger
          title={`Remove ${dialog.task.name}${onHost(host)}?`}
          submitLabel="Remove"
          onSubmit={() =>
            attempt(call(host, 'tasks.remove', { name: dialog.task.name }), 'Removed')
          }
          onClose={close}
        >
          <p>
            Its entry is deleted from tasks.yml. A run that has begun goes on, and past runs stay in
            the history.
          </p>
        </FormDialog>
      )}
    </Screen>
  );
}

/** The tasks of one host: when each runs next, how it has run, and why a slot got no run. */
export function TasksScreen(): ReactElement {
  const host = useChosenHost();
  return <HostTasks key={host} host={host} />;
}
