import type { Session } from '@shared/session';
import { titleOfSession } from '@shared/session';
import { type ComponentProps, type ReactElement, useMemo } from 'react';
import { useHosts, useShortPath } from '../../stores/hosts';
import { Select } from '../../ui/fields';

/** Where a rule holds. With neither field, everywhere. */
export interface Place {
  session_id?: string;
  workspace?: string;
}

/** The newest first. */
export function useOpenSessions(host: string): Session[] {
  const sessions = useHosts(({ states }) => states.get(host)?.sessions);
  return useMemo(
    () =>
      [...(sessions?.values() ?? [])]
        .filter((session) => session.closed_at === undefined)
        .sort((first, second) => second.created_at - first.created_at),
    [sessions],
  );
}

interface PlaceSelectProps extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  host: string;
  place: Place;
  /** What the choice of no place is called. */
  anywhere: string;
  onChoose(place: Place): void;
}

export function PlaceSelect({
  host,
  place,
  anywhere,
  onChoose,
  ...rest
}: PlaceSelectProps): ReactElement {
  const sessions = useOpenSessions(host);
  const shorten = useShortPath(host);
  const workspaces = [...new Set(sessions.map((session) => session.workspace))];
  return (
    <Select
      value={JSON.stringify(place)}
      onChange={(event) => onChoose(JSON.parse(event.target.value))}
      {...rest}
    >
      <option value="{}">{anywhere}</option>
      <optgroup label="Workspace">
        {workspaces.map((workspace) => (
          <option key={workspace} value={JSON.stringify({ workspace })}>
            {shorten(workspace)}
          </option>
        ))}
      </optgroup>
      <optgroup label="Session">
        {sessions.map(({ id, ...names }) => (
          <option key={id} value={JSON.stringify({ session_id: id })}>
            {titleOfSession(names)} ({id})
          </option>
        ))}
      </optgroup>
    </Select>
  );
}
