import type { ComponentType } from 'react';
import type { ScreenId } from '../stores/navigation';

export interface ScreenEntry {
  id: ScreenId;
  title: string;
  component: ComponentType;
  /** Has a tab in the top bar. The palette lists every screen. */
  tab: boolean;
}

export const SCREENS: readonly ScreenEntry[] = [];
