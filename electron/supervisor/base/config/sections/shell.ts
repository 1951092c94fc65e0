import { z } from 'zod';
import { keyword } from '../fields';

/** The keys of `config.yml` that govern the `shell` tool. */
export const shellSettings = {
  // An unknown kind is passed over with an alert, and leaves the rest of the file in force.
  shell_kind: keyword(z.string()).optional(),
};
