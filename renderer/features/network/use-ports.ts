import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import { PORTS_TOPIC, type SessionPort } from '@shared/api/network';
import { useEffect } from 'react';
import { attempt, call, desktop } from '../../stores/api';
import { onOperatorEvents } from '../../stores/events';
import { useHosts } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { showToast } from '../../stores/toasts';

/** The kernel announces no new listener, so the window polls while one can appear. */
const POLL_MS = 1500;
/** After this many ticks with no event from the host, polling slows by the same factor. */
const QUIET_TICKS = 8;

function pollPorts(host: string, poll: () => void): () => void {
  let ticks = 0;
  const stopListening = onOperatorEvents((from) => {
    if (from === host) ticks = 0;
  });
  const timer = setInterval(() => {
    ticks += 1;
    const isDue = ticks < QUIET_TICKS || ticks % QUIET_TICKS === 0;
    if (isDue && !document.hidden) poll();
  }, POLL_MS);
  return () => {
    stopListening();
    clearInterval(timer);
  };
}

/** The ports of one session, or of all on a host. */
export function usePorts(host: string, sessionId?: string): SessionPort[] {
  const mayChange = useHosts(({ states }) =>
    [...(states.get(host)?.live.values() ?? [])].some(
      ({ session_id, yielded, tty, state }) =>
        (sessionId ?? session_id) === session_id && state === 'running' && (yielded || tty),
    ),
  );
  const options = { topic: PORTS_TOPIC, version: String(mayChange) };
  const { data, refetch } = useQuery(host, 'ports.list', { session_id: sessionId }, options);
  useEffect(() => (mayChange ? pollPorts(host, refetch) : undefined), [host, mayChange, refetch]);
  return data ?? [];
}

async function publishAndOpen(host: string, { session_id, port }: SessionPort): Promise<void> {
  const { host_port } = await call(host, 'ports.publish', { session_id, port });
  if (host === LOCAL_HOST) await desktop('port.open', { port: host_port });
  else {
    const forward = `ssh -L ${host_port}:localhost:${host_port}`;
    showToast(
      'info',
      `It is on port ${host_port} of ${host}'s loopback. Reach it with ${forward}.`,
    );
  }
}

export function openPort(host: string, port: SessionPort): void {
  void attempt(publishAndOpen(host, port));
}

export function closePort(host: string, { session_id, port }: SessionPort): void {
  void attempt(call(host, 'ports.close', { session_id, port }));
}
