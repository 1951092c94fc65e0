import { useHosts } from '../../stores/hosts';
import { showScreen, useNavigation } from '../../stores/navigation';
import { isCurrent } from '../sessions/session-groups';

const OPENED_KEY = 'window-opened';

/** A new window opens on the Overview where there are several agents. A reload keeps its place. */
export function openOnOverview(): void {
  if (sessionStorage.getItem(OPENED_KEY) !== null) return;
  sessionStorage.setItem(OPENED_KEY, '');
  const stopFollowing = useHosts.subscribe(({ hosts, states }) => {
    const agents = [...states.values()].flatMap(({ sessions }) =>
      [...sessions.values()].filter(isCurrent),
    );
    const hasHeardAll =
      hosts.length > 0 && hosts.every(({ name, state }) => states.has(name) || state === 'stale');
    if (agents.length > 1 || hasHeardAll) stop();
    if (agents.length > 1) showScreen('overview');
  });
  // Once the operator has gone somewhere, a slow host's answer must not take them away.
  const stopWatching = useNavigation.subscribe(
    (now, before) => now.screen !== before.screen && stop(),
  );
  function stop(): void {
    stopFollowing();
    stopWatching();
  }
}
