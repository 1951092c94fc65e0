import { type ChangeEvent, type ReactElement, useState } from 'react';
import { call } from '../../stores/api';
import { FormDialog } from '../../ui/dialog';
import { Field, Select, TextInput } from '../../ui/fields';

const EMPTY = {
  name: '',
  hosts: '',
  source: 'value',
  value: '',
  command: '',
  methods: '',
  paths: '',
};

interface Binding {
  value: string;
  onChange(event: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void;
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function AddSecretDialog({
  host,
  onClose,
}: {
  host: string;
  onClose(): void;
}): ReactElement {
  const [form, setForm] = useState(EMPTY);
  const bind = (field: keyof typeof EMPTY): Binding => ({
    value: form[field],
    onChange(event): void {
      setForm({ ...form, [field]: event.target.value });
    },
  });

  async function add(): Promise<void> {
    await call(host, 'secrets.add', {
      name: form.name.trim(),
      hosts: wordsOf(form.hosts),
      methods: wordsOf(form.methods),
      paths: wordsOf(form.paths),
      ...(form.source === 'value' ? { value: form.value } : { command: form.command }),
    });
  }

  return (
    <FormDialog title="Add a secret" submitLabel="Add secret" onSubmit={add} onClose={onClose}>
      <Field label="Name" hint="A command finds a placeholder in this variable.">
        <TextInput code required placeholder="STRIPE_KEY" {...bind('name')} />
      </Field>
      <Field label="Hosts" hint="The value is sent to these, and nowhere else.">
        <TextInput code required placeholder="api.example.com" {...bind('hosts')} />
      </Field>
      <Field label="Comes from">
        <Select {...bind('source')}>
          <option value="value">What I enter here</option>
          <option value="command">A command, at each use</option>
        </Select>
      </Field>
      {form.source === 'value' ? (
        <Field label="Value">
          <TextInput required type="password" autoComplete="off" {...bind('value')} />
        </Field>
      ) : (
        <Field label="Command">
          <TextInput code required placeholder="pass show stripe" {...bind('command')} />
        </Field>
      )}
      <Field label="Only these methods">
        <TextInput code placeholder="Any" {...bind('methods')} />
      </Field>
      <Field label="Only under these paths">
        <TextInput code placeholder="Any" {...bind('paths')} />
      </Field>
    </FormDialog>
  );
}
