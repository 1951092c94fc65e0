import type { DesktopMethods, Reply } from '@shared/api/desktop-bridge';
import type { InputOf, MethodName, OutputOf } from '@shared/api/operator-api';
import { messageOf, WatchdeckError } from '@shared/errors';
import { showToast } from './toasts';

function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value;
  throw new WatchdeckError(reply.error.code, reply.error.message);
}

/** Calls a host's supervisor. Rejects with a `WatchdeckError`. */
export async function call<Name extends MethodName>(
  host: string,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  return unwrap(await window.watchdeck.call(host, name, input));
}

/** Calls the main process. Rejects with a `WatchdeckError`. */
export async function desktop<Name extends keyof DesktopMethods>(
  name: Name,
  input: DesktopMethods[Name]['input'],
): Promise<DesktopMethods[Name]['output']> {
  return unwrap(await window.watchdeck.desktop(name, input));
}

/** Awaits something that the operator asked for, tells them if it fails, and says if it worked. */
export async function attempt(work: Promise<unknown>, confirmation?: string): Promise<boolean> {
  try {
    await work;
    if (confirmation) showToast('success', confirmation);
    return true;
  } catch (error) {
    showToast('danger', messageOf(error));
    return false;
  }
}

export function copyText(text: string): void {
  void attempt(desktop('clipboard.write', { text }), 'Copied');
}
