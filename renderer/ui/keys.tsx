import type { ReactElement } from 'react';
import styles from './keys.module.css';

const IS_MAC = navigator.userAgent.includes('Mac');

/** Keys joined by `+`, such as `Mod+Shift+Enter`. `Mod` is Command on macOS and Ctrl elsewhere. */
export type Chord = string;

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

export function isChord(event: KeyPress, chord: Chord): boolean {
  const keys = chord.split('+');
  return (
    event.key.toLowerCase() === keys.at(-1)?.toLowerCase() &&
    (IS_MAC ? event.metaKey : event.ctrlKey) === keys.includes('Mod') &&
    event.shiftKey === keys.includes('Shift') &&
    event.altKey === keys.includes('Alt')
  );
}

export function describeChord(chord: Chord): string {
  return chord
    .replace('Mod', IS_MAC ? '⌘' : 'Ctrl')
    .replace('ArrowUp', '↑')
    .replace('ArrowDown', '↓')
    .replaceAll('+', ' ');
}

export function Keys({ chord }: { chord: Chord }): ReactElement {
  return <kbd className={styles.keys}>{describeChord(chord)}</kbd>;
}
