import type { ElectronApplication } from '@playwright/test';

/** What the app has asked of the desktop since the recording began. */
export interface NativeRecord {
  notifications: { title: string; body: string; closed: boolean }[];
  dialogs: { message: string; detail?: string }[];
  trayTip?: string;
  /** How many pixels of the tray's icon have the badge's colour. */
  trayBadgePixels?: number;
  badgeCount?: number;
  openedUrls: string[];
}

/**
 * Playwright sees only the page. This records the calls that show things outside it and passes them
 * on, but for dialogs and the browser, which it answers in the operator's place.
 */
export async function recordNativeUi(electron: ElectronApplication) {
  const recorder = await electron.evaluateHandle(({ app, dialog, Notification, shell, Tray }) => {
    const record: NativeRecord = { notifications: [], dialogs: [], openedUrls: [] };
    const state = {
      record,
      shown: [] as Electron.Notification[],
      trayMenu: undefined as Electron.Menu | undefined,
      button: 'Cancel',
      savePath: '',
    };
    const observe = (owner: any, name: string, see: (self: any, ...args: any[]) => void) => {
      const original = owner[name];
      owner[name] = function (...args: unknown[]) {
        see(this, ...args);
        return original.apply(this, args);
      };
    };
    observe(Notification.prototype, 'show', (self) => {
      state.shown.push(self);
      record.notifications.push({ title: self.title, body: self.body, closed: false });
    });
    observe(Notification.prototype, 'close', (self) => {
      record.notifications[state.shown.indexOf(self)]!.closed = true;
    });
    observe(Tray.prototype, 'setToolTip', (_self, tip) => {
      record.trayTip = tip;
    });
    observe(Tray.prototype, 'setImage', (_self, image) => {
      record.trayBadgePixels = image.toBitmap().toString('hex').split('4bb0f2ff').length - 1;
    });
    observe(Tray.prototype, 'setContextMenu', (_self, menu) => {
      state.trayMenu = menu;
    });
    observe(app, 'setBadgeCount', (_self, count) => {
      record.badgeCount = count;
    });
    dialog.showMessageBox = (async ({ message, detail, buttons }: Electron.MessageBoxOptions) => {
      record.dialogs.push({ message, detail });
      return { response: buttons?.indexOf(state.button) ?? 0 };
    }) as any;
    dialog.showSaveDialog = async () => ({ canceled: !state.savePath, filePath: state.savePath });
    shell.openExternal = async (url) => void record.openedUrls.push(url);
    return state;
  });

  return {
    read: () => recorder.evaluate((state) => state.record),
    /** Sets the button that dialogs get, and where a save goes; an empty path cancels. */
    answerWith: (answers: { button?: string; savePath?: string }) =>
      recorder.evaluate((state, given) => void Object.assign(state, given), answers),
    clickNotification: (index: number) =>
      recorder.evaluate((state, at) => void state.shown[at]!.emit('click'), index),
    failNotification: (index: number) =>
      recorder.evaluate((state, at) => void state.shown[at]!.emit('failed'), index),
    /** The tray's menu is seen only once it has been rebuilt, which pausing does. */
    trayItems: () =>
      recorder.evaluate((state) =>
        state.trayMenu?.items.flatMap(({ id, checked }) => (id ? [{ id, checked }] : [])),
      ),
    clickTrayItem: (id: string) =>
      recorder.evaluate((state, item) => void state.trayMenu!.getMenuItemById(item)!.click(), id),
  };
}
