import { type Host, LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { Status } from '@shared/api/events';
import { shortenPath } from '@shared/display/paths';
import type { Replica } from '@shared/replica';
import type { Session } from '@shared/session';
import { titleOfSession } from '@shared/session';
import { create } from 'zustand';

export interface HostsStore {
  /** This machine first. */
  hosts: readonly Host[];
  /** By host name. A stale host keeps its last state; one that never answered has none. */
  states: ReadonlyMap<string, Replica>;
}

export const useHosts = create<HostsStore>(() => ({ hosts: [], states: new Map() }));

export function hostLabel(host: string): string {
  return host === LOCAL_HOST ? 'This machine' : host;
}

/** Ends a title, such as a dialog's, that is about another machine. */
export function onHost(host: string): string {
  return host === LOCAL_HOST ? '' : ` on ${host}`;
}

export function useHostStatus(host: string): Status | undefined {
  return useHosts(({ states }) => states.get(host)?.status);
}

export function useIsConnected(host: string): boolean {
  return useHosts(({ hosts }) => hosts.find(({ name }) => name === host)?.state === 'connected');
}

export function useSession(host: string, sessionId: string): Session | undefined {
  return useHosts(({ states }) => states.get(host)?.sessions.get(sessionId));
}

export function useSessionName(host: string, sessionId: string): string {
  return useHosts(({ states }) => {
    const session = states.get(host)?.sessions.get(sessionId);
    return session ? titleOfSession(session) : sessionId;
  });
}

/** Gives a function that writes that host's paths as `~/...`. */
export function useShortPath(host: string): (path: string) => string {
  const home = useHosts(({ states }) => states.get(host)?.status.home);
  return (path) => shortenPath(path, home);
}

export function useIsAnyHostPaused(): boolean {
  return useHosts(({ states }) => [...states.values()].some(({ status }) => status.paused));
}
