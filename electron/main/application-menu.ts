import type { WindowCommand } from '@shared/api/desktop-bridge';
import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { HostHub } from '../gateway/remote/host-hub';
import { brakeItems } from './brake';
import { saveBugReport } from './bug-report-saver';
import type { MainWindow } from './main-window';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };
const SCREENS = [
  ['sessions', 'Sessions'],
  ['processes', 'Processes'],
  ['history', 'History'],
  ['tasks', 'Tasks'],
  ['permissions', 'Permissions'],
] as const;

export function applicationMenu(window: MainWindow, hub: HostHub, paused: boolean): Menu {
  const item = (label: string, key: string, command: WindowCommand): Item => ({
    id: command.type === 'screen' ? command.screen : command.type,
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => window.show(command),
  });
  const isMac = process.platform === 'darwin';

  const file: Item[] = [item('Settings…', ',', { type: 'settings' }), SEPARATOR, { role: 'close' }];
  const view: Item[] = [
    item('Overview', 'Shift+O', { type: 'screen', screen: 'overview' }),
    ...SCREENS.map(([screen, label], index) =>
      item(label, String(index + 1), { type: 'screen', screen }),
    ),
    SEPARATOR,
    item('Command Palette…', 'K', { type: 'palette' }),
    SEPARATOR,
    { role: 'reload' },
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
  ];
  const help: Item[] = [
    item('Keyboard Shortcuts', '/', { type: 'shortcuts' }),
    { id: 'bug-report', label: 'Save a Bug Report…', click: () => void saveBugReport() },
  ];

  const menus: Item[] = [
    { label: '&File', submenu: isMac ? file : [...file, { id: 'quit', role: 'quit' }] },
    { role: 'editMenu' },
    { label: '&View', submenu: view },
    { label: '&Commands', submenu: brakeItems(hub, paused) },
    { role: 'windowMenu' },
    { role: 'help', submenu: isMac ? help : [...help, { role: 'about' }] },
  ];
  return Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus);
}

/** Electron gives text no context menu of its own. */
export function offerContextMenu(window: Electron.BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === '') return;
    const items: Item[] = isEditable
      ? [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, SEPARATOR, { role: 'selectAll' }]
      : [{ role: 'copy' }];
    Menu.buildFromTemplate(items).popup({ window });
  });
}
