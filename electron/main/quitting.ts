import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { app, dialog, powerMonitor } from 'electron';
import type { HostHub } from '../gateway/remote/host-hub';
import { log } from '../supervisor/base/runtime/log';
import type { LocalSupervisor, StopReason } from './local-supervisor';
import type { MainWindow } from './main-window';
import { quitQuestion } from './quit-question';

const ENDING_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const;
const BUTTONS = { cancel: 0, quit: 1 } as const;

/** Every way that the app ends. Each lets the supervisor settle its commands first. */
export class Quitting {
  private phase: 'running' | 'asking' | 'ending' = 'running';

  constructor(
    private readonly local: LocalSupervisor,
    private readonly hub: HostHub,
    private readonly window: MainWindow,
  ) {}

  /** Must run once the app is ready, or Chromium's signal handlers replace these. */
  install(): void {
    // With no listener, Electron quits when the window closes.
    app.on('window-all-closed', () => undefined);
    app.on('before-quit', (event) => {
      event.preventDefault();
      if (this.phase === 'running') void this.quitIfConfirmed();
    });
    const endUnasked = (): void => void this.end('signal');
    for (const signal of ENDING_SIGNALS) process.on(signal, endUnasked);
    powerMonitor.on('shutdown', endUnasked);
    this.window.opened.on((window) => window.on('session-end', endUnasked));
  }

  private async quitIfConfirmed(): Promise<void> {
    this.phase = 'asking';
    const isConfirmed = await this.confirm();
    if (isConfirmed) await this.end('quit');
    else if (this.phase === 'asking') this.phase = 'running';
  }

  private async confirm(): Promise<boolean> {
    if (!this.local.runsHere) return true;
    const live = await this.hub
      .get(LOCAL_HOST)
      .call('executions.live', {})
      .catch(() => []);
    const sessions = [...(this.hub.get(LOCAL_HOST).replica?.sessions.values() ?? [])];
    const hosted = sessions.filter(({ hosting }) => hosting?.state === 'running');
    const question = quitQuestion(live, hosted.length);
    if (question === undefined) return true;
    const { response } = await dialog.showMessageBox({
      ...question,
      type: 'question',
      title: app.name,
      buttons: ['Cancel', 'Quit'],
      defaultId: BUTTONS.cancel,
      cancelId: BUTTONS.cancel,
    });
    return response === BUTTONS.quit;
  }

  private async end(reason: StopReason): Promise<void> {
    if (this.phase === 'ending') return;
    this.phase = 'ending';
    this.window.current?.close();
    this.hub.close();
    try {
      await this.local.stop(reason);
      app.exit(0);
    } catch (error) {
      log.error('The supervisor did not stop cleanly.', error);
      app.exit(1);
    }
  }
}
