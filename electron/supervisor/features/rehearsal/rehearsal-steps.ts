import type { Grants } from '@shared/boundary';
import type { Hint } from '@shared/execution';
import type { LaunchStep } from '../../engine/launch/launch';
import { MAX_LISTED_HOSTS } from '../../engine/network/contact-log';
import type { LoopbackSockets } from '../../engine/network/loopback-sockets';
import type { Attempt, Route, Router } from '../../engine/network/proxy';
import { proxiedEnvironment } from '../../engine/network/proxy-environment';
import { SessionNetwork } from '../../engine/network/session-network';
import type { Sandbox, ThrowawayBoundary, ThrowawayRequest } from '../../engine/sandbox/sandbox';

/** The proxy of a rehearsal opens nothing, so these guard nothing. */
const CREDENTIALS = { username: 'rehearsal', password: 'none' };

/** The steps of a rehearsal's launch, and what they saw. */
export class RehearsalSteps implements Router {
  /** The destinations that the command reached for. */
  readonly hosts = new Set<string>();
  boundary: ThrowawayBoundary | undefined;

  /** Confines the command so that every write is thrown away. */
  overlays(sandbox: Sandbox, request: Omit<ThrowawayRequest, 'env'>): LaunchStep {
    return async (spec) => {
      const boundary = await sandbox.throwawayBoundary?.({ ...request, env: spec.env });
      if (boundary === undefined) throw new Error('This system has no overlays.');
      this.boundary = boundary;
      const finish = async (): Promise<Hint[]> => {
        boundary.dispose();
        return [];
      };
      return { changes: { env: boundary.env, wrapper: boundary.wrapper }, finish };
    };
  }

  /** Gives the command a proxy that refuses everything, on the loopback that `overlays` made. */
  closedProxy(sockets: LoopbackSockets, requested: Grants['network']): LaunchStep {
    return async ({ env, wrapper }) => {
      if (wrapper?.loopback === undefined) throw new Error('The rehearsal has no loopback.');
      const network = new SessionNetwork(wrapper.loopback, sockets);
      await network.openProxy(() => this);
      const finish = async (): Promise<Hint[]> => {
        network.close();
        return [];
      };
      const hosts = Array.isArray(requested) ? requested : [];
      return { changes: { env: proxiedEnvironment(env, CREDENTIALS, hosts) }, finish };
    };
  }

  /** Notes a destination and refuses it, with no name resolved. */
  async route({ destination }: Attempt): Promise<Route> {
    if (this.hosts.size < MAX_LISTED_HOSTS) this.hosts.add(destination.text);
    return { via: 'nowhere', status: 403, reason: `${destination.text} is out of reach.` };
  }
}
