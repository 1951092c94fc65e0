import { type ReactElement, useState } from 'react';
import { desktop } from '../../stores/api';
import { closeDialog } from '../../stores/dialogs';
import { FormDialog } from '../../ui/dialog';
import { Field, TextInput } from '../../ui/fields';

export function AddHostDialog(): ReactElement {
  const [name, setName] = useState('');
  const [destination, setDestination] = useState('');
  const host = { name: name.trim(), destination: destination.trim() };
  return (
    <FormDialog
      title="Add a host"
      submitLabel="Add host"
      onClose={closeDialog}
      onSubmit={() => desktop('hosts.add', host)}
    >
      <p className="muted">
        Shows the sessions of a machine that has Watchdeck installed. Its commands and their output
        stay on that machine.
      </p>
      <Field label="Name">
        <TextInput
          required
          placeholder="build-01"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field
        label="SSH destination"
        hint="As you would give it to ssh. Your own configuration, keys and host-key checks apply."
      >
        <TextInput
          code
          required
          placeholder="user@host"
          value={destination}
          onChange={(event) => setDestination(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}

export function RemoveHostDialog({ host }: { host: string }): ReactElement {
  return (
    <FormDialog
      title={`Remove ${host}?`}
      submitLabel="Remove host"
      danger
      onClose={closeDialog}
      onSubmit={() => desktop('hosts.remove', { name: host })}
    >
      <p>Its sessions and cards leave this window. Nothing on that machine stops or is deleted.</p>
    </FormDialog>
  );
}
