import type { Setting } from '@shared/api/settings';
import { type ReactElement, useState } from 'react';
import { call } from '../../stores/api';
import { onHost } from '../../stores/hosts';
import { FormDialog } from '../../ui/dialog';
import { Field, Select, TextInput } from '../../ui/fields';
import { HostText } from '../hosts/host-text';

interface SettingDialogProps {
  host: string;
  setting: Setting;
  onClose(): void;
}

export function SettingDialog({ host, setting, onClose }: SettingDialogProps): ReactElement {
  const { key, current, choices, new_sessions_only } = setting;
  const [value, setValue] = useState(setting.source === 'default' ? '' : String(current ?? ''));
  const usual = `Default: ${setting.default ?? 'none'}`;
  const control = {
    value,
    onChange: (event: { target: { value: string } }) => setValue(event.target.value),
  };

  async function save(): Promise<void> {
    await call(host, 'settings.set', { key, value: value.trim() || null });
  }

  return (
    <FormDialog
      title={`Change ${key}${onHost(host)}`}
      submitLabel="Save"
      onSubmit={save}
      renderProblem={(text) => <HostText host={host} text={text} />}
      onClose={onClose}
    >
      <Field
        label="Value"
        hint={new_sessions_only ? 'Only new sessions get it.' : 'It applies at once.'}
      >
        {choices ? (
          <Select {...control}>
            <option value="">{usual}</option>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </Select>
        ) : (
          <TextInput code placeholder={usual} {...control} />
        )}
      </Field>
    </FormDialog>
  );
}
