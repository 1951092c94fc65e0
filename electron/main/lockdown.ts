import { app, session } from 'electron';
import { PAGE_ORIGIN, PAGE_URL } from './page-server';

/** The window shows untrusted text, so every page is kept from going anywhere or gaining anything. */
export function lockDownPages(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && event.url === PAGE_URL;
      if (!isReload) event.preventDefault();
    });
  });

  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(`${PAGE_ORIGIN}/`) }),
  );
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}
