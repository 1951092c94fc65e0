import { z } from 'zod';
import { CLIENT_NAMES } from '../clients';
import { id } from './method';

/** Whose connection this is, as the launch outside the client's sandbox says. */
export const confinedLaunchSchema = z.object({
  launch: id,
  /** The session that the launch was told to use, whichever conversation the client holds. */
  session_id: id.optional(),
  client: z.enum(CLIENT_NAMES),
});
export type ConfinedLaunch = z.infer<typeof confinedLaunchSchema>;

/** What a confined client can do with the host's own files at and below a path. The last one wins. */
export const clientMountSchema = z.object({
  path: z.string(),
  access: z.enum(['hidden', 'read', 'write']),
});
export type ClientMountAccess = z.infer<typeof clientMountSchema>;
