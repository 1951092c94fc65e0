import { shellKindSchema } from '@shared/tools/shell-tool';
import { keyword } from '../fields';

/** The keys of `config.yml` that govern the `shell` tool. */
export const shellSettings = {
  shell_kind: keyword(shellKindSchema).optional(),
};
