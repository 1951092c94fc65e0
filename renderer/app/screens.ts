import type { ComponentType } from 'react';
import { HistoryScreen } from '../features/history/history-screen';
import { OverviewScreen } from '../features/overview/overview-screen';
import { PermissionsScreen } from '../features/permissions/permissions-screen';
import { ProcessesScreen } from '../features/processes/processes-screen';
import { SandboxScreen } from '../features/sandbox/sandbox-screen';
import { SessionsScreen } from '../features/sessions/sessions-screen';
import { SettingsScreen } from '../features/settings/settings-screen';
import { TasksScreen } from '../features/tasks/tasks-screen';
import type { ScreenId } from '../stores/navigation';

export interface ScreenEntry {
  id: ScreenId;
  title: string;
  component: ComponentType;
  /** Has a tab in the top bar. The palette lists every screen. */
  tab: boolean;
}

export const SCREENS: readonly ScreenEntry[] = [
  { id: 'overview', title: 'Overview', component: OverviewScreen, tab: true },
  { id: 'sessions', title: 'Sessions', component: SessionsScreen, tab: true },
  { id: 'processes', title: 'Processes', component: ProcessesScreen, tab: true },
  { id: 'history', title: 'History', component: HistoryScreen, tab: true },
  { id: 'tasks', title: 'Tasks', component: TasksScreen, tab: true },
  { id: 'permissions', title: 'Permissions', component: PermissionsScreen, tab: true },
  { id: 'settings', title: 'Settings', component: SettingsScreen, tab: false },
  { id: 'sandbox', title: 'Sandbox', component: SandboxScreen, tab: false },
];
