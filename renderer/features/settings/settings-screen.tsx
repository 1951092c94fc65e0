import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { Setting } from '@shared/api/settings';
import { SETTINGS_TOPIC } from '@shared/api/settings';
import { type ReactElement, type ReactNode, useState } from 'react';
import { attempt, copyText, desktop } from '../../stores/api';
import { useHostStatus, useShortPath } from '../../stores/hosts';
import { showScreen } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Screen } from '../../ui/screen';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { HostText } from '../hosts/host-text';
import { SettingDialog } from './setting-dialog';
import { SettingsTable } from './settings-table';

/** The settings in force on one host, each with where its value came from. */
export function SettingsScreen(): ReactElement {
  const host = useChosenHost();
  const shorten = useShortPath(host);
  const shell = useQuery(host, 'settings.shell', {}, { topic: SETTINGS_TOPIC });
  // A file that becomes invalid changes no setting, but raises an alert.
  const version = useHostStatus(host)
    ?.alerts.map(({ text }) => text)
    .join();
  const general = useQuery(host, 'settings.general', {}, { topic: SETTINGS_TOPIC, version }).data;
  const [edited, setEdited] = useState<Setting>();
  const path = general?.config_path;

  const isLocal = host === LOCAL_HOST;
  const openFile = (): void => void attempt(desktop('config.open', null));

  function control(setting: Setting): ReactNode {
    if (!setting.editable && !isLocal) return undefined;
    const label = setting.editable ? 'Change' : 'Edit in the file';
    return (
      <Button
        variant="link"
        aria-label={`${label}: ${setting.key}`}
        onClick={setting.editable ? () => setEdited(setting) : openFile}
      >
        {label}
      </Button>
    );
  }

  const actions = (
    <>
      <HostPicker />
      {isLocal && <Button onClick={openFile}>Open the file</Button>}
      {path && <Button onClick={() => copyText(path)}>Copy path</Button>}
      <Button onClick={() => showScreen('sandbox')}>Sandbox status</Button>
    </>
  );
  return (
    <Screen title="Settings" subtitle={path && shorten(path)} actions={actions}>
      {general?.problem && (
        <Callout tone="danger" role="alert">
          <HostText host={host} text={general.problem} />.{' '}
          {shell.error
            ? 'Until it is mended, the settings are not known.'
            : 'The last good version stays in force.'}
        </Callout>
      )}
      {general && (
        <SettingsTable
          title="General"
          about="A change is written to config.yml, whose comments stay."
          settings={general.settings}
          control={control}
        />
      )}
      {shell.data && (
        <SettingsTable
          title="Shell tool"
          about="What an agent is told when it asks for its settings."
          settings={shell.data.settings}
        />
      )}
      {edited && (
        <SettingDialog host={host} setting={edited} onClose={() => setEdited(undefined)} />
      )}
    </Screen>
  );
}
