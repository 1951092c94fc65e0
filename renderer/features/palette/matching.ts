import type { LucideIcon } from 'lucide-react';

export interface PaletteItem {
  id: string;
  group: string;
  icon: LucideIcon;
  label: string;
  /** The slash command that names it, such as `/mode ask`. */
  command?: string;
  detail?: string;
  /** Left out until something is typed, since there are many like it or it is seldom wanted. */
  onlyWhenTyped?: boolean;
  run(): void;
}

/**
 * A slash matches commands by their start, with an exact match first. Anything else must find
 * each of its words in an item.
 */
export function matchItems(items: readonly PaletteItem[], typed: string): PaletteItem[] {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items.filter((item) => !item.onlyWhenTyped);
  const query = words.join(' ');
  if (query.startsWith('/')) {
    const isExact = (item: PaletteItem): number => Number(item.command?.toLowerCase() === query);
    return items
      .filter((item) => item.command?.toLowerCase().startsWith(query))
      .sort((a, b) => isExact(b) - isExact(a));
  }
  return items.filter((item) => {
    // A search for a word of a running command must never stop it by accident.
    if (item.onlyWhenTyped && item.command !== undefined) return false;
    const text = `${item.label} ${item.detail ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
