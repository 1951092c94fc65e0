import { z } from 'zod';
import { count } from '../fields';

const name = z.string().min(1);

/** The keys of `config.yml` that govern Eval. */
export const evalSettings = {
  eval: z
    .strictObject({
      timeout_ms: count.default(30_000),
      emacs: z
        .strictObject({
          program: name.default('emacs'),
          client: name.default('emacsclient'),
          /** A socket's name or path. Without it, emacsclient finds its default server. */
          server: name.optional(),
          /** For batch Eval. A relative folder lies in the workspace. */
          load_path: z.array(name).default([]),
        })
        .prefault({}),
    })
    .prefault({}),
};
