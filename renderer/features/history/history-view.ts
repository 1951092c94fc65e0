import type { HistoryFilter } from '@shared/api/history';
import { create } from 'zustand';
import { useNavigation } from '../../stores/navigation';
import type { TimeRange } from './time-ranges';

export type Choices = Omit<HistoryFilter, 'since' | 'until' | 'search'>;

export interface HistoryView {
  /** Sessions and workspaces are one host's, so choices hold only there. */
  choices: Readonly<Record<string, Choices>>;
  time: TimeRange | undefined;
  target: 'commands' | 'output';
  text: string;
  /** The search of output that is shown. Each request is a new object. */
  submitted: { pattern: string } | undefined;
}

/** What the History screen is asked. It is still there after a visit to another screen. */
export const useHistoryView = create<HistoryView>(() => ({
  choices: {},
  time: undefined,
  target: 'commands',
  text: '',
  submitted: undefined,
}));

export function choose(host: string, changes: Choices): void {
  useHistoryView.setState(({ choices }) => ({
    choices: { ...choices, [host]: { ...choices[host], ...changes } },
  }));
}

export function chooseTime(time: TimeRange | undefined): void {
  useHistoryView.setState({ time });
}

export function clearFilters(): void {
  useHistoryView.setState({ choices: {}, time: undefined });
}

export function searchOutput(text: string): void {
  const submitted = text === '' ? undefined : { pattern: text };
  useHistoryView.setState({ target: 'output', text, submitted });
}

useNavigation.subscribe(({ historySearch }, before) => {
  if (historySearch === undefined || historySearch === before.historySearch) return;
  // The palette asks about everything, whatever was filtered last.
  clearFilters();
  searchOutput(historySearch.text);
});
