import { useEffect, useEffectEvent } from 'react';
import { type Chord, isChord } from '../../ui/keys';

export interface Shortcut {
  chord: Chord;
  label: string;
}

export const SHORTCUTS = {
  palette: { chord: 'Mod+K', label: 'Search and commands' },
  sheet: { chord: 'Mod+/', label: 'This sheet' },
  nextSession: { chord: 'Alt+ArrowDown', label: 'Next session' },
  previousSession: { chord: 'Alt+ArrowUp', label: 'Previous session' },
  nextRegion: { chord: 'F6', label: 'Next part of the window, also out of a terminal' },
  message: { chord: 'Mod+Shift+M', label: 'Send a message to the agent' },
  inbox: { chord: 'Mod+Shift+A', label: 'Go to the top of the inbox' },
  allow: { chord: 'Mod+Shift+Enter', label: 'Allow the focused card once' },
  deny: { chord: 'Mod+Shift+D', label: 'Deny the focused card, or dismiss the item' },
} satisfies Record<string, Shortcut>;

/** Acts on a chord anywhere in the window, once a press, unless what has the focus took it. */
export function useShortcut({ chord }: Shortcut, act: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isChord(event, chord)) return;
    event.preventDefault();
    if (!event.repeat) act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    window.addEventListener('keydown', listener);
    return () => window.removeEventListener('keydown', listener);
  }, []);
}
