import type { HistoryFilter } from '@shared/api/history';
import { formatBytes, formatCount } from '@shared/display/quantities';
import { Download, Trash2, Unplug } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { attempt, desktop } from '../../stores/api';
import { useHosts, useIsConnected } from '../../stores/hosts';
import { useQuery } from '../../stores/query';
import { showToast } from '../../stores/toasts';
import { Button } from '../../ui/button';
import { EmptyState, Screen } from '../../ui/screen';
import { PathHistory } from '../changes/path-history';
import { HostPicker, useChosenHost } from '../hosts/host-picker';
import { ActivityChart } from './activity-chart';
import { CleanupDialog } from './cleanup-dialog';
import { ExecutionList } from './execution-list';
import { FilterBar } from './filter-bar';
import styles from './history.module.css';
import { useHistoryView } from './history-view';
import { MatchCount } from './match-count';
import { OutputHits } from './output-hits';
import { SearchBox } from './search-box';
import { TurnList } from './turn-list';
import { useHistoryVersion } from './use-history-version';

async function exportTrail(host: string, filter: HistoryFilter): Promise<void> {
  const { submitted, found, target } = useHistoryView.getState();
  const only = submitted && [...found];
  const turns = target === 'turns';
  const saved = await desktop('history.export', { host, filter, only, turns });
  if (saved === null) return;
  showToast(
    'success',
    `Saved ${saved.path} (${formatCount(saved.count, turns ? 'row' : 'execution')})`,
  );
}

export function HistoryScreen(): ReactElement {
  const host = useChosenHost();
  const { choices, time, target, text, submitted } = useHistoryView();
  const [isCleaning, setCleaning] = useState(false);
  const connected = useIsConnected(host);
  const version = useHistoryVersion(host);
  const usage = useQuery(host, 'storage.usage', {}, { version }).data;
  const sessionCount = useHosts(({ states }) => states.get(host)?.sessions.size);
  const sessions = useQuery(host, 'history.sessions', {}, { version: sessionCount }).data;
  const names = useMemo(() => new Map(sessions?.map(({ id, name }) => [id, name])), [sessions]);

  const search = (target !== 'output' && text.trim()) || undefined;
  const filter = { ...choices[host], since: time?.since, until: time?.until, search };
  const results = { host, filter, nameOf: (id: string) => names.get(id) ?? id };
  const actions = (
    <>
      <HostPicker />
      <Button icon={Download} onClick={() => void attempt(exportTrail(host, filter))}>
        Export…
      </Button>
      <Button icon={Trash2} onClick={() => setCleaning(true)}>
        Clean up…
      </Button>
    </>
  );
  const subtitle =
    usage &&
    `${formatBytes(usage.output_bytes)} of output kept, of ${formatBytes(usage.quota_bytes)}`;

  if (!connected) {
    return (
      <Screen title="History" actions={<HostPicker />}>
        <EmptyState icon={Unplug} title="Its history cannot be read now">
          It stays on that host, and shows here as soon as the link is back.
        </EmptyState>
      </Screen>
    );
  }

  return (
    <Screen title="History" subtitle={subtitle} actions={actions} bare>
      <div className={styles.controls}>
        <ActivityChart host={host} version={version} />
        <SearchBox />
        {target !== 'files' && (
          <FilterBar host={host} sessions={sessions ?? []}>
            {!submitted && target !== 'turns' && <MatchCount host={host} filter={filter} />}
          </FilterBar>
        )}
      </div>
      {target === 'turns' && <TurnList key={JSON.stringify([host, filter])} {...results} />}
      {target === 'files' && <PathHistory host={host} path={text.trim()} nameOf={results.nameOf} />}
      {submitted && <OutputHits {...results} request={submitted} />}
      {!submitted && target !== 'turns' && target !== 'files' && (
        <ExecutionList key={host} {...results} version={version} />
      )}
      {isCleaning && (
        <CleanupDialog host={host} filter={filter} onClose={() => setCleaning(false)} />
      )}
    </Screen>
  );
}
