import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { builtFile } from '../supervisor/base/runtime/installation';

/** Runs `doctor --report` as a process of its own, because its checks would block this thread. */
export async function saveBugReport(): Promise<void> {
  const defaultPath = join(app.getPath('home'), 'watchdeck-report.txt');
  const { canceled, filePath } = await dialog.showSaveDialog({ defaultPath });
  if (canceled) return;
  const args = [builtFile('cli.cjs'), 'doctor', '--json', '--report', filePath];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  execFile(process.execPath, args, { env }, (error, stdout, stderr) => {
    // A failed check also ends with status 1, so only the printed result tells.
    if (/^ {2}"report": /m.test(stdout)) {
      const detail = `Read ${filePath} before you share it: only recognized secrets are masked.`;
      void dialog.showMessageBox({ message: 'The report was saved', detail });
    } else {
      const detail = stderr || error?.message;
      void dialog.showMessageBox({
        type: 'error',
        message: 'The report could not be saved',
        detail,
      });
    }
  });
}
