import { isWiderTier, type Tier } from '@shared/boundary';
import { CLIENT_NAMES } from '@shared/clients';
import { titleOfSession } from '@shared/session';
import type { Task } from '@shared/task';
import { type ChangeEvent, type ReactElement, useState } from 'react';
import { call } from '../../stores/api';
import { onHost, useShortPath } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { FormDialog } from '../../ui/dialog';
import { Checkbox, Field, Select, TextArea, TextInput } from '../../ui/fields';
import { useOpenSessions } from '../permissions/place-select';
import { TIER_CHOICES } from '../sessions/policy-choices';
import { changesBetween, fieldsOf, formOf, type TaskForm } from './task-form';
import styles from './tasks.module.css';

interface Binding {
  value: string;
  onChange(event: ChangeEvent<{ value: string }>): void;
}

interface PartProps {
  host: string;
  form: TaskForm;
  bind(field: keyof TaskForm): Binding;
}

function MessageFields({ host, bind }: PartProps): ReactElement {
  const sessions = useOpenSessions(host).filter((session) => session.task === undefined);
  return (
    <>
      <Field label="Message">
        <TextArea required rows={3} {...bind('message')} />
      </Field>
      <Field label="Session">
        <Select required {...bind('session')}>
          <option value="">Choose an open session</option>
          {sessions.map(({ id, ...names }) => (
            <option key={id} value={id}>
              {titleOfSession(names)} ({id})
            </option>
          ))}
        </Select>
      </Field>
    </>
  );
}

interface WorkFieldsProps extends PartProps {
  /** The tier that the form gives as it stands. */
  resulting: Pick<Task, 'tier' | 'tier_source'> | undefined;
}

function WorkFields({ host, form, bind, resulting }: WorkFieldsProps): ReactElement {
  const shorten = useShortPath(host);
  const workspaces = new Set(useOpenSessions(host).map(({ workspace }) => shorten(workspace)));
  const tier = TIER_CHOICES.find(({ value }) => value === form.sandbox);
  return (
    <>
      {form.action === 'command' ? (
        <Field label="Command">
          <TextArea code required rows={3} {...bind('command')} />
        </Field>
      ) : (
        <Field
          label="Prompt"
          hint="The client runs with no sandbox, to reach its model. The tier confines its commands, and not its own file tools."
        >
          <TextArea required rows={3} {...bind('prompt')} />
        </Field>
      )}
      <div className={styles.fields}>
        <Field label="Workspace">
          <TextInput
            code
            required
            list="workspaces"
            placeholder="~/src/app"
            {...bind('workspace')}
          />
        </Field>
        <datalist id="workspaces">
          {[...workspaces].map((workspace) => (
            <option key={workspace} value={workspace} />
          ))}
        </datalist>
        <Field
          label="Tier"
          hint={
            tier?.description ??
            (resulting && `Runs as ${resulting.tier}, by ${resulting.tier_source}`)
          }
        >
          <Select {...bind('sandbox')}>
            <option value="">Default</option>
            {TIER_CHOICES.map(({ value }) => (
              <option key={value}>{value}</option>
            ))}
          </Select>
        </Field>
        <Field label="Time limit">
          <TextInput placeholder="None, or such as 30m" {...bind('timeout')} />
        </Field>
      </div>
    </>
  );
}

function ScheduleFields({ form, bind }: PartProps): ReactElement {
  return (
    <div className={styles.fields}>
      <Field label="Runs">
        <Select {...bind('timing')}>
          <option value="manual">When you ask</option>
          <option value="every">At an interval</option>
          <option value="cron">At set times</option>
        </Select>
      </Field>
      {form.timing === 'every' && (
        <Field label="Every">
          <TextInput required placeholder="15m" {...bind('every')} />
        </Field>
      )}
      {form.timing === 'cron' && (
        <>
          <Field label="Cron schedule">
            <TextInput code required placeholder="0 9 * * mon-fri" {...bind('cron')} />
          </Field>
          <Field label="Time zone">
            <TextInput list="time-zones" placeholder="The machine's" {...bind('timezone')} />
          </Field>
          <datalist id="time-zones">
            {Intl.supportedValuesOf('timeZone').map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </>
      )}
      {form.timing !== 'manual' && (
        <Field label="Missed slots">
          <Select {...bind('missed')} value={form.missed || 'once'}>
            <option value="once">Run once, late</option>
            <option value="skip">Skip</option>
          </Select>
        </Field>
      )}
    </div>
  );
}

interface TaskDialogProps {
  host: string;
  /** The task to edit. Without one, it adds a task. */
  task: Task | undefined;
  onSaved(name: string): void;
  onClose(): void;
}

export function TaskDialog({ host, task, onSaved, onClose }: TaskDialogProps): ReactElement {
  const [form, setForm] = useState(() => formOf(task ?? {}));
  const bind = (field: keyof TaskForm): Binding => ({
    value: form[field],
    onChange: ({ target }): void => {
      setForm({ ...form, [field]: target.value });
    },
  });

  // Not `fieldsOf`, which refuses a form that is still half filled.
  const tierFields = {
    name: form.name.trim(),
    workspace: form.workspace.trim(),
    sandbox: TIER_CHOICES.find(({ value }) => value === form.sandbox)?.value,
  };
  const resulting = useQuery(host, 'tasks.tier', tierFields).data;
  const widened =
    task && resulting && isWiderTier(resulting.tier, task.tier) ? resulting.tier : undefined;
  const [confirmed, setConfirmed] = useState<Tier>();

  async function write(): Promise<Task> {
    if (task === undefined) return call(host, 'tasks.add', fieldsOf(form));
    const changes = changesBetween(formOf(task), form);
    // Asked anew, as Enter can come before the answer for the last letter typed.
    const now = await call(host, 'tasks.tier', tierFields).catch(() => task);
    if (isWiderTier(now.tier, task.tier) && now.tier !== confirmed) {
      throw new Error(
        `This widens the task from ${task.tier} to ${now.tier}. Confirm that, or choose a tier.`,
      );
    }
    return call(host, 'tasks.update', {
      name: task.name,
      changes,
      ...(confirmed && { confirmed_tier: confirmed }),
    });
  }

  async function save(): Promise<void> {
    onSaved((await write()).name);
  }

  const part = { host, form, bind };
  return (
    <FormDialog
      size="large"
      title={(task ? `Edit ${task.name}` : 'Add a task') + onHost(host)}
      submitLabel={task ? 'Save' : 'Add task'}
      onSubmit={save}
      onClose={onClose}
    >
      <div className={styles.fields}>
        <Field label="Name">
          <TextInput required placeholder="nightly-tests" {...bind('name')} />
        </Field>
        <Field label="Action">
          <Select {...bind('action')}>
            <option value="command">Run a command</option>
            <option value="agent">Start an agent</option>
            <option value="message">Send a message</option>
          </Select>
        </Field>
        {form.action === 'agent' && (
          <Field label="Client">
            <Select {...bind('agent')}>
              {CLIENT_NAMES.map((client) => (
                <option key={client}>{client}</option>
              ))}
            </Select>
          </Field>
        )}
      </div>
      {form.action === 'message' ? (
        <MessageFields {...part} />
      ) : (
        <WorkFields {...part} resulting={resulting} />
      )}
      <ScheduleFields {...part} />
      {widened && (
        <Checkbox
          label={`Widen this task from ${task?.tier} to ${widened}`}
          checked={confirmed === widened}
          onChange={({ target }) => setConfirmed(target.checked ? widened : undefined)}
        />
      )}
    </FormDialog>
  );
}
