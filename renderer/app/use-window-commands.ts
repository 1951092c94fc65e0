import type { WindowCommand } from '@shared/api/desktop-bridge';
import { useEffect } from 'react';
import { goToCard, goToTopOfInbox } from '../features/inbox/inbox-store';
import { stepSession } from '../features/sessions/session-list';
import { SHORTCUTS, useShortcut } from '../features/shortcuts/shortcuts';
import { closeDialog, openDialog } from '../stores/dialogs';
import { showScreen, useNavigation } from '../stores/navigation';

function obey(command: WindowCommand): void {
  switch (command.type) {
    case 'screen':
      showScreen(command.screen);
      break;
    case 'settings':
      showScreen('settings');
      break;
    case 'palette':
    case 'shortcuts':
      openDialog({ type: command.type });
      break;
    case 'card':
      closeDialog();
      goToCard(`${command.host} ${command.id}`);
      break;
  }
}

function focusNextRegion(): void {
  const all = [...document.querySelectorAll<HTMLElement>('[data-region]')];
  const regions = all.filter((region) => region.checkVisibility());
  const current = regions.findLastIndex((region) => region.contains(document.activeElement));
  regions[(current + 1) % regions.length]?.focus();
}

function writeToSelectedAgent(): void {
  const { selection } = useNavigation.getState();
  if (selection) openDialog({ type: 'message', to: selection });
}

/** Obeys the native menus, the tray, notifications and the shortcuts that work on every screen. */
export function useWindowCommands(): void {
  useEffect(() => window.watchdeck.onCommand(obey), []);
  useShortcut(SHORTCUTS.palette, () => obey({ type: 'palette' }));
  useShortcut(SHORTCUTS.sheet, () => obey({ type: 'shortcuts' }));
  useShortcut(SHORTCUTS.nextSession, () => stepSession(1));
  useShortcut(SHORTCUTS.previousSession, () => stepSession(-1));
  useShortcut(SHORTCUTS.nextRegion, focusNextRegion);
  useShortcut(SHORTCUTS.message, writeToSelectedAgent);
  useShortcut(SHORTCUTS.inbox, goToTopOfInbox);
}
