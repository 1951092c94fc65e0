import type { Mode, Tier } from '@shared/boundary';

interface PolicyChoice<Value> {
  value: Value;
  label: string;
  description: string;
}

export const MODE_CHOICES: readonly PolicyChoice<Mode>[] = [
  { value: 'ask', label: 'Ask', description: 'A card for all that is not proven read-only' },
  { value: 'edits', label: 'Edits', description: 'Confined commands run; more reach needs a card' },
  {
    value: 'full-access',
    label: 'Full access',
    description: 'No cards and no sandbox, unless the tier is pinned. Deny rules hold',
  },
];

export const TIER_CHOICES: readonly PolicyChoice<Tier>[] = [
  { value: 'read-only', label: 'read-only', description: 'Only its temp folder; no network' },
  {
    value: 'workspace-write',
    label: 'workspace-write',
    description: 'The workspace and its caches; no network',
  },
  {
    value: 'danger-full-access',
    label: 'danger-full-access',
    description: 'Everything that you can reach, with no sandbox',
  },
];
