import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { HistoryFilter } from '@shared/api/history';
import type { TypedPattern } from '@shared/api/output';
import { create } from 'zustand';
import { useNavigation } from '../../stores/navigation';
import { chooseHost } from '../hosts/host-picker';
import type { TimeRange } from './time-ranges';

export type Choices = Omit<HistoryFilter, 'since' | 'until' | 'search'>;

export interface HistoryView {
  /** Sessions and workspaces are one host's, so choices hold only there. */
  choices: Readonly<Record<string, Choices>>;
  time: TimeRange | undefined;
  target: 'commands' | 'output' | 'turns' | 'files';
  text: string;
  /** Whether output is searched for a regular expression, and not for plain text. */
  isRegex: boolean;
  /** The search of output that is shown. Each request is a new object. */
  submitted: TypedPattern | undefined;
  /** The executions that this search has shown so far. */
  found: readonly string[];
}

/** What the History screen is asked. It is still there after a visit to another screen. */
export const useHistoryView = create<HistoryView>(() => ({
  choices: {},
  time: undefined,
  target: 'commands',
  text: '',
  isRegex: false,
  submitted: undefined,
  found: [],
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

export function searchOutput(text: string, isRegex = useHistoryView.getState().isRegex): void {
  const submitted = text === '' ? undefined : { pattern: text, fixed: !isRegex };
  useHistoryView.setState({ target: 'output', text, isRegex, submitted });
}

useNavigation.subscribe(({ historySearch, selection }, before) => {
  if (historySearch === undefined || historySearch === before.historySearch) return;
  // The palette asks about everything on the selected session's host, whatever was filtered last.
  chooseHost(selection?.host ?? LOCAL_HOST);
  clearFilters();
  searchOutput(historySearch.text);
});
