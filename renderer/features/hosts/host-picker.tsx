import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { hostLabel, useHosts } from '../../stores/hosts';
import { Select } from '../../ui/fields';

const useChoice = create(() => ({ host: LOCAL_HOST }));

export function chooseHost(host: string): void {
  useChoice.setState({ host });
}

/** The host that the screens which show one host at a time are showing. */
export function useChosenHost(): string {
  const { host } = useChoice();
  return useHosts(({ hosts }) => (hosts.some(({ name }) => name === host) ? host : LOCAL_HOST));
}

/** Draws nothing until there is a second host. */
export function HostPicker(): ReactElement | null {
  const hosts = useHosts((store) => store.hosts);
  const chosen = useChosenHost();
  if (hosts.length < 2) return null;
  return (
    <Select aria-label="Host" value={chosen} onChange={(event) => chooseHost(event.target.value)}>
      {hosts.map(({ name }) => (
        <option key={name} value={name}>
          {hostLabel(name)}
        </option>
      ))}
    </Select>
  );
}
