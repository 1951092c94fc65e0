import type { OutputOf } from '@shared/api/operator-api';
import { revealHiddenCharacters } from '@shared/display/hidden-characters';
import type { ReactElement, ReactNode } from 'react';
import { useShortPath } from '../../stores/hosts';
import { Button } from '../../ui/button';
import { Select } from '../../ui/fields';
import { DateRange } from './date-range';
import styles from './history.module.css';
import { type Choices, choose, chooseTime, clearFilters, useHistoryView } from './history-view';
import { CHOSEN_DATES, offeredRanges } from './time-ranges';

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

/** No session's id has a space. */
const TASK_PREFIX = 'task ';

/** All the runs of a task are one entry, as there may be one for every minute. */
function sessionOptions(sessions: KnownSessions): FilterProps['options'] {
  const entries = sessions.map(({ id, name, task }): [string, string] =>
    task === undefined ? [id, `${name} (${id})`] : [TASK_PREFIX + task, `Task ${task}`],
  );
  return [...new Map(entries)];
}

function sessionChoice(option: string | undefined): Choices {
  return option?.startsWith(TASK_PREFIX)
    ? { task: option.slice(TASK_PREFIX.length), session_id: undefined }
    : { task: undefined, session_id: option };
}

export function FilterBar({
  host,
  sessions,
  children,
}: {
  host: string;
  sessions: KnownSessions;
  /** Goes at the end of the bar. */
  children: ReactNode;
}): ReactElement {
  const { choices, time, target } = useHistoryView();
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
        onChange={(workspace) =>
          choose(host, { workspace, session_id: undefined, task: undefined })
        }
      />
      <Filter
        name="Session"
        value={chosen.task ? TASK_PREFIX + chosen.task : chosen.session_id}
        options={sessionOptions(nearby)}
        onChange={(option) => choose(host, sessionChoice(option))}
      />
      {target !== 'turns' && (
        <>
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
        </>
      )}
      <Filter
        name="Time"
        value={time?.label}
        options={[...times].map((label) => [label, label])}
        onChange={(label) =>
          chooseTime(offeredRanges(Date.now()).find((range) => range.label === label))
        }
      />
      {time?.label === CHOSEN_DATES && <DateRange range={time} />}
      {(time !== undefined || Object.values(chosen).some(Boolean)) && (
        <Button variant="link" onClick={clearFilters}>
          Clear filters
        </Button>
      )}
      {children}
    </div>
  );
}
