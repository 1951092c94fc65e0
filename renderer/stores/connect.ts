import { type Host, LOCAL_HOST } from '@shared/api/desktop-bridge';
import { applyEvents, type Replica, replicaOf } from '@shared/replica';
import { attempt, call, desktop } from './api';
import { publishEvents } from './events';
import { HostFeed } from './host-feed';
import { useHosts } from './hosts';

const feeds = new Map<string, { generation: number; feed: HostFeed }>();
let lastEpoch = 0;

function setReplica(host: string, state: Replica): void {
  const { states } = useHosts.getState();
  if (states.get(host) !== state) useHosts.setState({ states: new Map(states).set(host, state) });
}

function openFeed(host: string): HostFeed {
  return new HostFeed({
    fetchSnapshot: () => call(host, 'system.snapshot', {}),
    onSnapshot: (snapshot) => setReplica(host, replicaOf(snapshot, ++lastEpoch)),
    onEvents: (events) => {
      const state = useHosts.getState().states.get(host);
      if (state) setReplica(host, applyEvents(state, events));
      publishEvents(host, events);
    },
  });
}

function takeHosts(hosts: Host[]): void {
  const connected = hosts.filter((host) => host.state === 'connected');
  for (const [name, { generation, feed }] of feeds) {
    if (connected.some((host) => host.name === name && host.generation === generation)) continue;
    feed.close();
    feeds.delete(name);
  }
  for (const { name, generation } of connected) {
    if (!feeds.has(name)) feeds.set(name, { generation, feed: openFeed(name) });
  }
  useHosts.setState(({ states }) => ({
    hosts: hosts.toSorted((a, b) => Number(b.name === LOCAL_HOST) - Number(a.name === LOCAL_HOST)),
    states: new Map([...states].filter(([name]) => hosts.some((host) => host.name === name))),
  }));
}

/** Keeps `useHosts` in step with every supervisor, for as long as the window lives. */
export function connectToHosts(): void {
  window.watchdeck.onEvents((host, batch) => feeds.get(host)?.feed.receive(batch));
  window.watchdeck.onHosts(takeHosts);
  void attempt(desktop('hosts.list', null).then(takeHosts));
}
