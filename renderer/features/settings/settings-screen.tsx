import { SETTINGS_TOPIC } from '@shared/api/settings';
import type { ReactElement } from 'react';
import { copyText } from '../../stores/api';
import { useShortPath } from '../../stores/hosts';
import { showScreen } from '../../stores/navigation';
import { useQuery } from '../../stores/query';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Screen } from '../../ui/screen';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { SettingsTable } from './settings-table';

/** The settings in force on one host, each with where its value came from. */
export function SettingsScreen(): ReactElement {
  const host = useChosenHost();
  const shorten = useShortPath(host);
  const shell = useQuery(host, 'settings.shell', {}, { topic: SETTINGS_TOPIC });
  const { data: general } = useQuery(host, 'settings.general', {}, { topic: SETTINGS_TOPIC });
  const path = general?.config_path;

  const actions = (
    <>
      <HostPicker />
      {path && <Button onClick={() => copyText(path)}>Copy path</Button>}
      <Button onClick={() => showScreen('sandbox')}>Sandbox status</Button>
    </>
  );
  return (
    <Screen title="Settings" subtitle={path && shorten(path)} actions={actions}>
      {shell.error && (
        <Callout tone="danger" role="alert">
          {shell.error.message}
        </Callout>
      )}
      {shell.data && (
        <SettingsTable
          title="Shell tool"
          about="What an agent is told when it asks for its settings."
          settings={shell.data.settings}
        />
      )}
      {general && (
        <SettingsTable
          title="General"
          about="Change these in config.yml. They apply as you save it."
          settings={general.settings}
        />
      )}
    </Screen>
  );
}
