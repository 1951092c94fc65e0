import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { findRepository, mainFolderOf } from '../../supervisor/engine/sandbox/git-repository';
import { realPathOf } from '../../supervisor/engine/sandbox/real-path';
import { isConfirmed } from '../confirm';
import { printable } from '../report';
import type { StateRequest } from './client-state';
import { codexHome } from './codex-state';
import { readPlainFile } from './shared-file';

const configSchema = z.object({
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).default({}),
});

function isDecided(request: StateRequest, workspace: string): boolean {
  const text = readPlainFile(realPathOf(join(codexHome(request), 'config.toml'))) ?? '';
  const folders = [workspace, findRepository(workspace)?.root, mainFolderOf(workspace)];
  try {
    const { projects } = configSchema.parse(parseToml(text));
    return folders.some((folder) => folder && projects[folder]?.trust_level);
  } catch {
    // Codex will say what is wrong with its file.
    return true;
  }
}

/** Codex cannot save whether a folder is trusted, and would ask for ever. So the launch asks. */
export async function codexTrustArguments(
  request: StateRequest,
  workspace: string,
): Promise<string[]> {
  if (isDecided(request, workspace)) return [];
  const question = `Should Codex trust ${printable(workspace)} this time, and load its settings and hooks?`;
  const level = (await isConfirmed(question)) ? 'trusted' : 'untrusted';
  return ['-c', `projects={${JSON.stringify(workspace)}={trust_level="${level}"}}`];
}
