import type { OutputOf } from '@shared/api/operator-api';
import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import type { ReactElement } from 'react';
import { useShortPath } from '../../stores/hosts';
import { Button } from '../../ui/button';
import { Select } from '../../ui/fields';
import styles from './history.module.css';
import { type Choices, choose, chooseTime, clearFilters, useHistoryView } from './history-view';
import { offeredRanges } from './time-ranges';

export type KnownSessions = OutputOf<'history.sessions'>;

const RESULTS: Record<string, Pick<Choices, 'outcome' | 'ending'>> = {
  Succeeded: { outcome: 'success' },
  Failed: { outcome: 'failure' },
  'No match': { outcome: 'no_match' },
  Different: { outcome: 'different' },
  False: { outcome: 'false' },
  Denied: { ending: 'denied' },
  Stopped: { ending: 'stopped' },
  'Timed out': { ending: 'timed_out' },
  'Hit an output limit': { ending: 'output_limit' },
  'Failed to start': { ending: 'launch_failed' },
  'Ending unknown': { outcome: 'unknown' },
};

const BOUNDARIES = { full: 'Confined', partial: 'Partly confined', none: 'Unconfined' };

interface FilterProps {
  name: string;
  value: string | undefined;
  options: (readonly [value: string, label: string])[];
  onChange(value: string | undefined): void;
}

function Filter({ name, value, options, onChange }: FilterProps): ReactElement {
  return (
    <Select
      aria-label={name}
      data-chosen={value !== undefined}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      <option value="">Any {name.toLowerCase()}</option>
      {options.map(([key, label]) => (
        <option key={key} value={key}>
          {revealHiddenCharacters(label)}
        </option>
      ))}
    </Select>
  );
}

export function FilterBar({
  host,
  sessions,
}: {
  host: string;
  sessions: KnownSessions;
}): ReactElement {
  const { choices, time } = useHistoryView();
  const chosen = choices[host] ?? {};
  const shorten = useShortPath(host);
  const workspaces = [...new Set(sessions.map((session) => session.workspace))].sort();
  const nearby = sessions.filter(({ workspace }) => workspace === (chosen.workspace ?? workspace));
  const offered = offeredRanges(Date.now());
  const times = new Set([...offered, ...(time ? [time] : [])].map((range) => range.label));
  const [result] =
    Object.entries(RESULTS).find(
      ([, { outcome, ending }]) => outcome === chosen.outcome && ending === chosen.ending,
    ) ?? [];

  return (
    <div className={styles.filters}>
      <Filter
        name="Workspace"
        value={chosen.workspace}
        options={workspaces.map((path) => [path, shorten(path)])}
        onChange={(workspace) => choose(host, { workspace, session_id: undefined })}
      />
      <Filter
        name="Session"
        value={chosen.session_id}
        options={nearby.map(({ id, name }) => [id, `${name} (${id})`])}
        onChange={(session_id) => choose(host, { session_id })}
      />
      <Filter
        name="Outcome"
        value={result}
        options={Object.keys(RESULTS).map((label) => [label, label])}
        onChange={(label = '') =>
          choose(host, { outcome: undefined, ending: undefined, ...RESULTS[label] })
        }
      />
      <Filter
        name="Boundary"
        value={chosen.enforcement}
        options={Object.entries(BOUNDARIES)}
        onChange={(value) => choose(host, { enforcement: value as Choices['enforcement'] })}
      />
      <Filter
        name="Time"
        value={time?.label}
        options={[...times].map((label) => [label, label])}
        onChange={(label) =>
          chooseTime(offeredRanges(Date.now()).find((range) => range.label === label))
        }
      />
      {(time !== undefined || Object.values(chosen).some(Boolean)) && (
        <Button variant="link" onClick={clearFilters}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
