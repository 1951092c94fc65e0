import { z } from 'zod';
import { id, method, nothing } from './method';

/** Topics of the `changed` event. A port that a command opens or closes raises none. */
export const HOST_CARDS_TOPIC = 'host-cards';
export const PORTS_TOPIC = 'ports';

const port = z.number().int().min(1).max(65_535);

/** A port of a session's own loopback. */
export const sessionPortSchema = z.object({
  session_id: z.string(),
  port,
  /** A `server` is one of the session's. A `service` is the host's, opened by a `localhost:PORT` grant. */
  kind: z.enum(['server', 'service']),
  /** False for a published port whose server has gone. */
  listening: z.boolean(),
  /** Its port on the host's loopback, once it is published. */
  host_port: port.optional(),
});
export type SessionPort = z.infer<typeof sessionPortSchema>;

export const networkApi = {
  /** The workspaces whose commands raise a card for a host that they have no grant for. */
  'hostCards.list': method({}, z.array(z.string())),
  /** `available` is false where the session never gets such cards, whatever its workspace says. */
  'hostCards.get': method(
    { session_id: id },
    z.object({ available: z.boolean(), enabled: z.boolean() }),
  ),
  /** Gives the workspace under which the choice is kept, which a repository's worktrees share. */
  'hostCards.set': method({ workspace: z.string().min(1), enabled: z.boolean() }, z.string()),
  'ports.list': method({ session_id: id.optional() }, z.array(sessionPortSchema)),
  /** Publishing again gives the same port. */
  'ports.publish': method({ session_id: id, port }, z.object({ host_port: port })),
  /** Withdraws a published port, or shuts a service of the host. */
  'ports.close': method({ session_id: id, port }, nothing),
};
