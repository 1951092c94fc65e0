import { MAX_MESSAGE_CHARS } from '@shared/api/sessions';
import { modeSchema, tierSchema } from '@shared/boundary';
import { CLIENT_NAMES, CLIENTS } from '@shared/clients';
import type { Failure } from '@shared/errors';
import { toFailure } from '@shared/errors';
import { type ChangeEvent, type ReactElement, useId, useState } from 'react';
import { call } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { onHost, useHostStatus, useHosts, useShortPath } from '../../stores/hosts';
import { selectSession, showSessionTab } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Callout } from '../../ui/callout';
import { FormDialog } from '../../ui/dialog';
import { Checkbox, Field, Select, TextArea, TextInput } from '../../ui/fields';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { HostText } from '../hosts/host-text';
import styles from './hosted.module.css';

const EMPTY_FORM = {
  workspace: '',
  client: '',
  prompt: '',
  branch: '',
  setUp: '',
  mode: '',
  tier: '',
};
type Form = typeof EMPTY_FORM;
type Control = { value: string; onChange(event: ChangeEvent<{ value: string }>): void };

/** The folders that this host's sessions have worked in, the latest first. */
function useKnownFolders(host: string): string[] {
  const sessions = useHosts(({ states }) => states.get(host)?.sessions);
  const shorten = useShortPath(host);
  const latestFirst = [...(sessions?.values() ?? [])].sort(
    (a, b) => b.last_active_at - a.last_active_at,
  );
  return [
    ...new Set(
      latestFirst
        .filter(({ demo }) => !demo)
        .map(({ repository, workspace }) => shorten(repository ?? workspace)),
    ),
  ];
}

export function NewAgentDialog(): ReactElement {
  const host = useChosenHost();
  const folders = useKnownFolders(host);
  const folderList = useId();
  const installed = useQuery(host, 'agents.clients', {}).data;
  const canConfine = useHostStatus(host)?.sandbox.backend === 'bubblewrap';
  const [form, setForm] = useState<Form>({ ...EMPTY_FORM, workspace: folders[0] ?? '' });
  const [usesWorktree, setUsesWorktree] = useState(true);
  const [confines, setConfines] = useState(true);
  const [problem, setProblem] = useState<Failure>();
  const [allowsDirty, setAllowsDirty] = useState(false);
  const client = installed?.find((name) => name === form.client) ?? installed?.[0];
  const control = (name: keyof Form): Control => ({
    value: form[name],
    onChange: ({ target }) => setForm({ ...form, [name]: target.value }),
  });

  async function start(): Promise<boolean> {
    if (client === undefined) return false;
    try {
      const { session_id } = await call(host, 'agents.start', {
        client,
        workspace: form.workspace.trim(),
        worktree: usesWorktree && (form.branch.trim() || undefined),
        allow_dirty: allowsDirty,
        set_up: form.setUp.trim() || undefined,
        prompt: form.prompt.trim() || undefined,
        mode: modeSchema.options.find((mode) => mode === form.mode),
        tier: tierSchema.options.find((tier) => tier === form.tier),
        confine: confines && canConfine,
      });
      // An open dialog would take the keyboard back from the terminal.
      closeDialog();
      selectSession({ host, sessionId: session_id });
      showSessionTab(form.setUp.trim() ? 'activity' : 'terminal');
      return true;
    } catch (error) {
      setProblem(toFailure(error));
      return false;
    }
  }

  return (
    <FormDialog
      title={`New agent${onHost(host)}`}
      submitLabel="Start"
      onSubmit={start}
      onClose={closeDialog}
    >
      <HostPicker />
      <div className={styles.pair}>
        <Field label="Repository">
          <TextInput
            code
            required
            list={folderList}
            placeholder="~/code/project"
            {...control('workspace')}
          />
        </Field>
        <Field label="Client">
          <Select {...control('client')} value={client}>
            {installed?.map((name) => (
              <option key={name} value={name}>
                {CLIENTS[name].title}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <datalist id={folderList}>
        {folders.map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
      {installed?.length === 0 && (
        <Callout tone="warning">
          No client is installed. Watchdeck looks for {CLIENT_NAMES.join(', ')} on your PATH.
        </Callout>
      )}
      <Field label="Prompt">
        <TextArea
          autoFocus={folders.length > 0}
          maxLength={MAX_MESSAGE_CHARS}
          placeholder="What should it do?"
          {...control('prompt')}
        />
      </Field>
      <div className={styles.pair}>
        <Choice label="Mode" options={modeSchema.options} {...control('mode')} />
        <Choice label="Tier" options={tierSchema.options} {...control('tier')} />
      </div>
      <Checkbox
        label="In a new worktree and branch"
        checked={usesWorktree}
        onChange={() => setUsesWorktree(!usesWorktree)}
      />
      <div className={styles.pair}>
        <Field label="Branch">
          <TextInput
            code
            disabled={!usesWorktree}
            placeholder="named after the prompt"
            {...control('branch')}
          />
        </Field>
        <Field label="Set-up command">
          <TextInput code placeholder="optional" {...control('setUp')} />
        </Field>
      </div>
      <Checkbox
        label={
          canConfine
            ? 'Confine the client too, with its own file tools'
            : 'The client itself cannot be confined on this system'
        }
        checked={confines && canConfine}
        disabled={!canConfine}
        onChange={() => setConfines(!confines)}
      />
      {problem && (
        <Callout tone="danger" role="alert">
          <HostText host={host} text={problem.message} />
        </Callout>
      )}
      {(allowsDirty || problem?.code === 'dirty_repository') && (
        <Checkbox
          label="Start from the last commit anyway"
          checked={allowsDirty}
          onChange={() => setAllowsDirty(!allowsDirty)}
        />
      )}
    </FormDialog>
  );
}

function Choice({
  label,
  options,
  ...control
}: Control & { label: string; options: string[] }): ReactElement {
  return (
    <Field label={label}>
      <Select {...control}>
        <option value="">default</option>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </Select>
    </Field>
  );
}
