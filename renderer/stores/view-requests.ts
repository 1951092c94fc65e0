import type { ViewRequest } from '@shared/api/events';
import { onOperatorEvents } from './events';
import { type ScreenId, type Selection, selectSession, useNavigation } from './navigation';
import { noteReadingPosition, type ReadingPosition, readingPosition, useJump } from './reading';
import { revealRow } from './show-result';
import { loadBackTo } from './transcript';

interface SavedView {
  screen: ScreenId;
  selection: Selection | undefined;
  position: ReadingPosition | undefined;
  focus: Element | null;
}

/** An evaluation that dies with its supervisor never asks for its view back. */
const MAX_SAVED_VIEWS = 100;
const FOCUS_FRAMES = 30;

/** `moved` says that the evaluation changed the view. If not, the operator's own moves stand. */
const saved = new Map<string, { view: SavedView; moved: boolean }>();

function currentView(): SavedView {
  const { screen, selection } = useNavigation.getState();
  const position = selection && readingPosition(selection);
  return { screen, selection, position, focus: document.activeElement };
}

/** A row that was scrolled away is drawn anew within a few frames, under the same id. */
function restoreFocus(element: Element, frames = FOCUS_FRAMES): void {
  const target = element.isConnected ? element : document.getElementById(element.id);
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  else if (frames > 0) requestAnimationFrame(() => restoreFocus(element, frames - 1));
}

async function restore({ screen, selection, position, focus }: SavedView): Promise<void> {
  if (selection) noteReadingPosition(selection, position);
  useNavigation.setState({ screen, selection });
  if (position) await loadBackTo(position.eventId);
  useJump.setState({
    jump: screen === 'sessions' ? { to: position, purpose: 'return' } : undefined,
  });
  if (focus) restoreFocus(focus);
}

async function obey(host: string, request: ViewRequest): Promise<void> {
  if (request.action === 'select') {
    for (const entry of saved.values()) {
      if (!entry.moved) Object.assign(entry, { view: currentView(), moved: true });
    }
    selectSession({ host, sessionId: request.session_id });
    if (request.execution_id) await revealRow({ host, executionId: request.execution_id }, 'show');
    return;
  }
  const key = `${host} ${request.token}`;
  if (request.action === 'save') {
    saved.set(key, { view: currentView(), moved: false });
    for (const stale of [...saved.keys()].slice(0, -MAX_SAVED_VIEWS)) saved.delete(stale);
    return;
  }
  const entry = saved.get(key);
  saved.delete(key);
  if (entry?.moved) await restore(entry.view);
}

/** Carries out what live Eval asks of the window, strictly in order. */
export function followViewRequests(): void {
  let queue = Promise.resolve();
  onOperatorEvents((host, events) => {
    for (const event of events) {
      if (event.type === 'view') queue = queue.then(() => obey(host, event.request));
    }
  });
}
