import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type ScreenId =
  | 'overview'
  | 'sessions'
  | 'processes'
  | 'history'
  | 'tasks'
  | 'permissions'
  | 'settings'
  | 'sandbox';

export type SessionTabId = 'activity' | 'changes' | 'terminal';

export interface SessionRef {
  host: string;
  sessionId: string;
}

/** A session's whole transcript, or one agent's part of it. */
export interface Selection extends SessionRef {
  owner?: string;
}

export interface ExecutionRef {
  host: string;
  executionId: string;
}

export interface FullOutputRef extends ExecutionRef {
  /** Opens at the row that holds this byte. */
  offset?: number;
  /** The text to mark there. */
  match?: string;
}

interface Navigation {
  screen: ScreenId;
  selection: Selection | undefined;
  /** A session that lacks this tab shows its first. */
  sessionTab: SessionTabId;
  /** The turn or the action that the Changes tab shows. Without one, the whole session. */
  reviewed: string | undefined;
  /** What the History screen is asked to search for. Each request is a new object. */
  historySearch: { text: string } | undefined;
  fullOutput: FullOutputRef | undefined;
}

/** Where the operator is. The screen and the selection survive a reload. */
export const useNavigation = create<Navigation>()(
  persist(
    (): Navigation => ({
      screen: 'sessions',
      selection: undefined,
      sessionTab: 'activity',
      reviewed: undefined,
      historySearch: undefined,
      fullOutput: undefined,
    }),
    {
      name: 'navigation',
      partialize: ({ screen, selection, sessionTab }) => ({ screen, selection, sessionTab }),
    },
  ),
);

export function showScreen(screen: ScreenId): void {
  useNavigation.setState({ screen });
}

export function selectSession(selection: Selection): void {
  useNavigation.setState(({ sessionTab }) => ({
    screen: 'sessions',
    selection,
    // A link to a session often leads to one of its rows, which the Changes tab would hide.
    sessionTab: sessionTab === 'changes' ? 'activity' : sessionTab,
    reviewed: undefined,
  }));
}

export function reviewChanges(selection: Selection, reviewed: string): void {
  useNavigation.setState({ screen: 'sessions', selection, sessionTab: 'changes', reviewed });
}

export function showSessionTab(sessionTab: SessionTabId): void {
  useNavigation.setState({ sessionTab });
}

export function searchHistory(text: string): void {
  useNavigation.setState({ screen: 'history', historySearch: { text } });
}

export function openFullOutput(fullOutput: FullOutputRef): void {
  useNavigation.setState({ fullOutput });
}

export function closeFullOutput(): void {
  useNavigation.setState({ fullOutput: undefined });
}
