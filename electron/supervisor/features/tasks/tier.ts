import { existsSync, realpathSync } from 'node:fs';
import type { Tier } from '@shared/boundary';
import type { Task, TaskFields } from '@shared/task';
import picomatch from 'picomatch';
import { expandHome } from '../../base/config/fields';
import { holdsHome } from '../../engine/sessions/sessions';
import { SHIPPED_TIER_DEFAULTS } from './settings';

export function tierOf(
  task: TaskFields,
  tierDefaults: Record<string, Tier>,
  home: string,
): Pick<Task, 'tier' | 'tier_source'> {
  if (task.sandbox !== undefined) return { tier: task.sandbox, tier_source: 'its sandbox field' };
  const patterns = [tierDefaults, SHIPPED_TIER_DEFAULTS].flatMap((each) => Object.entries(each));
  for (const [pattern, tier] of patterns) {
    if (picomatch.isMatch(task.name, pattern, { nocase: true })) {
      return { tier, tier_source: `the pattern ${pattern}` };
    }
  }
  const workspace = expandHome(task.workspace ?? '', home);
  if (existsSync(workspace) && holdsHome(realpathSync.native(workspace), home)) {
    return { tier: 'read-only', tier_source: 'its workspace, which holds the home folder' };
  }
  return { tier: 'workspace-write', tier_source: 'the default' };
}
