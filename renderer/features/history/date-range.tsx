import type { ReactElement } from 'react';
import { TextInput } from '../../ui/fields';
import { chooseTime } from './history-view';
import type { TimeRange } from './time-ranges';
import { startOfDay } from './time-ranges';

/** A local day as a date field spells it. */
function dateOf(at: number | undefined): string {
  return at === undefined ? '' : new Date(at).toLocaleDateString('sv-SE');
}

function midnightOf(date: string, daysLater = 0): number | undefined {
  return date === '' ? undefined : startOfDay(new Date(`${date}T12:00`).getTime(), daysLater);
}

/** The first and the last day, both included. Either may be left open. */
export function DateRange({ range }: { range: TimeRange }): ReactElement {
  const { since, until } = range;
  // The fields keep what is typed, since a half-typed date has no value yet.
  return (
    <>
      <TextInput
        type="date"
        aria-label="From"
        defaultValue={dateOf(since)}
        max={dateOf(until && until - 1)}
        onChange={({ target }) => chooseTime({ ...range, since: midnightOf(target.value) })}
      />
      <TextInput
        type="date"
        aria-label="To"
        defaultValue={dateOf(until && until - 1)}
        min={dateOf(since)}
        onChange={({ target }) => chooseTime({ ...range, until: midnightOf(target.value, 1) })}
      />
    </>
  );
}
