import { CheckCheck, Unplug } from 'lucide-react';
import type { ReactElement } from 'react';
import { hostLabel, useHosts } from '../../stores/hosts';
import { EmptyState } from '../../ui/screen';

/** Says that nothing waits only where every host could have said otherwise. */
export function EmptyInbox(): ReactElement {
  const hosts = useHosts((store) => store.hosts);
  const stale = hosts
    .filter(({ state }) => state !== 'connected')
    .map(({ name }) => hostLabel(name));
  if (stale.length === 0) {
    return (
      <EmptyState icon={CheckCheck} title="Nothing needs you">
        Cards, questions and finished turns appear here.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Unplug} title="No cards in sight">
      Out of reach: {stale.join(', ')}. Cards may be waiting there.
    </EmptyState>
  );
}
