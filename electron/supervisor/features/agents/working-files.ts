import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { isWithin, realPathOf } from '../../engine/sandbox/real-path';

interface WorkingFolder {
  path: string;
  /** Matched against the path inside the folder, with forward slashes. */
  writable: RegExp;
  readable?: RegExp;
}

export interface WorkingPlaces {
  home: string;
  workspace: string;
  env: Record<string, string>;
  isReadOnly: boolean;
}

const EVERYTHING = /^/;
const WORKTREE_FILE = /^[^/]+\/(?!\.git(\/|$)|\.claude|\.mcp\.)/;

function workingFolders({ home, workspace, env, isReadOnly }: WorkingPlaces): WorkingFolder[] {
  const temp = env.CLAUDE_CODE_TMPDIR || env.TMPDIR || tmpdir();
  return [
    {
      path: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
      writable: /^(plans|todos|agent-memory|projects\/[^/]+\/memory)(\/|$)/,
      readable: /^(CLAUDE\.md|agents|commands|rules|projects\/[^/]+\/[^/]+\/tool-results)(\/|$)/,
    },
    { path: join(workspace, '.claude'), writable: /^(plans|agent-memory(-local)?)\// },
    // A sub-agent's worktree is project code, less its own git data and client settings.
    ...(isReadOnly
      ? []
      : [{ path: join(workspace, '.claude/worktrees'), writable: WORKTREE_FILE }]),
    { path: join(temp, `claude-${process.getuid?.() ?? 0}`), writable: EVERYTHING },
    {
      path: env.CODEX_HOME || join(home, '.codex'),
      writable: /^memories(\/|$)/,
      readable: /^AGENTS\.md$/,
    },
    {
      path: join(env.GEMINI_CLI_HOME || home, '.gemini'),
      writable: /^(GEMINI\.md$|tmp\/(?!bin\/)[^/]+\/([^/]+\/)?(plans|memory)(\/|$))/,
      readable: /^(skills|tmp\/[^/]+\/tool-outputs)(\/|$)/,
    },
    {
      path: join(env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode'),
      writable: /^plans(\/|$)/,
      readable: /^tool-output(\/|$)/,
    },
    { path: join(workspace, '.opencode'), writable: /^plans(\/|$)/ },
  ];
}

/** Whether a real path is one of the plans, memories and saved results that a client keeps. */
export function isWorkingFile(path: string, access: 'read' | 'write', at: WorkingPlaces): boolean {
  return workingFolders(at).some(({ path: named, writable, readable }) => {
    // A link in the workspace is the agent's to make, so it must not turn its target into one.
    const folder = isWithin(named, at.workspace) ? named : realPathOf(named);
    if (!isWithin(path, folder)) return false;
    const inside = relative(folder, path).replaceAll(sep, '/');
    return writable.test(inside) || (access === 'read' && readable?.test(inside) === true);
  });
}
