import { waitFor } from '../../../electron/supervisor/testing/wait-for';
import type { Stage } from './stage';

const PASTE_START = '\u001b[200~';
const PASTE_END = '\u001b[201~';
const ENTER_PATIENCE_MS = 10_000;

type Press = (keys: string) => void;

/** A terminal UI can take an Enter that closely follows other keys for part of a paste. */
export async function confirm(press: Press, isTaken: () => boolean): Promise<void> {
  press('\r');
  await waitFor(isTaken, ENTER_PATIENCE_MS).catch(() => press('\r'));
  await waitFor(isTaken);
}

/** Enters a prompt for the model. */
export async function submit(stage: Stage, press: Press, text: string): Promise<void> {
  press(`${PASTE_START}${text}${PASTE_END}`);
  await waitFor(() => stage.shown().includes(text));
  await confirm(press, () => stage.model.waiting.length > 0);
}

/** Runs a slash command. Until the menu offers it, Enter can take the menu's previous choice. */
export async function runSlashCommand(
  stage: Stage,
  press: Press,
  command: string,
  isTaken: () => boolean,
): Promise<void> {
  const withDescription = new RegExp(`\\b${command.slice(1)} {2,}\\w`);
  press(`${PASTE_START}${command}${PASTE_END}`);
  await waitFor(() => withDescription.test(stage.shown()));
  await confirm(press, isTaken);
}
