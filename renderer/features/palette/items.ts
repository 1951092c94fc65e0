import { LOCAL_HOST } from '@shared/api/desktop-bridge';
import type { Execution } from '@shared/execution';
import { isClosedTaskRun, runsDirect, type Session, titleOfSession } from '@shared/session';
import { titleOf } from '@shared/transcript/status';
import {
  Activity,
  AppWindow,
  CircleStop,
  History,
  Keyboard,
  MessageSquare,
  OctagonX,
  Pause,
  Play,
  Plus,
  Search,
  Server,
  Shield,
  SquareTerminal,
} from 'lucide-react';
import type { Hosted } from '../../stores/across-hosts';
import { changePolicy, setPaused, startDemo, stopExecution } from '../../stores/controls';
import { openDialog } from '../../stores/dialogs';
import {
  type ScreenId,
  type Selection,
  searchHistory,
  selectSession,
  showScreen,
} from '../../stores/navigation';
import { MODE_CHOICES, TIER_CHOICES } from '../sessions/policy-choices';
import type { PaletteItem } from './matching';

const MAX_LABEL_CHARS = 200;

type Draft = Omit<PaletteItem, 'id' | 'group'> & { id?: string };

function inGroup(group: string, drafts: Draft[]): PaletteItem[] {
  return drafts.map((draft) => ({ ...draft, group, id: `${group} ${draft.id ?? draft.label}` }));
}

export function sessionItems(sessions: Hosted<Session>[]): PaletteItem[] {
  return inGroup(
    'Sessions',
    sessions
      .filter(({ item }) => !isClosedTaskRun(item))
      .map(({ key, host, item }) => ({
        id: key,
        icon: SquareTerminal,
        label: titleOfSession(item),
        detail: [
          host !== LOCAL_HOST && host,
          item.branch,
          runsDirect(item) && 'no sandbox',
          item.archived && 'archived',
        ]
          .filter(Boolean)
          .join(' · '),
        onlyWhenTyped: item.archived || item.closed_at !== undefined,
        run: () => selectSession({ host, sessionId: item.id }),
      })),
  );
}

export function commandItems(): PaletteItem[] {
  return inGroup('Commands', [
    { icon: Activity, label: 'List processes', command: '/ps', run: () => showScreen('processes') },
    {
      icon: History,
      label: 'Browse history',
      command: '/history',
      run: () => showScreen('history'),
    },
    { icon: Pause, label: 'Pause all sessions', command: '/pause all', run: () => setPaused(true) },
    {
      icon: Play,
      label: 'Resume all sessions',
      command: '/resume all',
      run: () => setPaused(false),
    },
    {
      icon: OctagonX,
      label: 'Stop all…',
      command: '/stop all',
      run: () => openDialog({ type: 'stop_all' }),
    },
  ]);
}

export function stopItems(live: Hosted<Execution>[]): PaletteItem[] {
  return inGroup(
    'Stop one',
    live.map(({ key, host, item }) => ({
      id: key,
      icon: CircleStop,
      label: titleOf(item).slice(0, MAX_LABEL_CHARS),
      detail: host === LOCAL_HOST ? undefined : host,
      command: `/stop ${item.execution_id}`,
      onlyWhenTyped: true,
      run: () => stopExecution({ host, executionId: item.execution_id }),
    })),
  );
}

export function selectedSessionItems(selection: Selection, session: Session): PaletteItem[] {
  const { paused } = session;
  return inGroup(`In ${titleOfSession(session)}`, [
    {
      icon: MessageSquare,
      label: 'Send a message…',
      command: '/send',
      run: () => openDialog({ type: 'message', to: selection }),
    },
    // Both are always there, or `/pause` in a paused session would complete to `/pause all`.
    {
      icon: Pause,
      label: 'Pause this session',
      command: '/pause',
      onlyWhenTyped: paused,
      run: () => setPaused(true, selection),
    },
    {
      icon: Play,
      label: 'Resume this session',
      command: '/resume',
      onlyWhenTyped: !paused,
      run: () => setPaused(false, selection),
    },
    ...MODE_CHOICES.map(({ value: mode, label, description }) => ({
      icon: Shield,
      label,
      detail: mode === session.mode ? 'the current mode' : description,
      command: `/mode ${mode}`,
      onlyWhenTyped: true,
      run: () => changePolicy(selection, { mode }),
    })),
    ...TIER_CHOICES.map(({ value: tier, label, description }) => ({
      icon: Shield,
      label,
      detail: tier === session.tier ? 'the current tier' : description,
      command: `/tier ${tier}`,
      onlyWhenTyped: true,
      run: () => changePolicy(selection, { tier }),
    })),
    {
      icon: Shield,
      label: 'Unpin the tier',
      command: '/unpin',
      onlyWhenTyped: true,
      run: () => changePolicy(selection, { unpin_tier: true }),
    },
  ]);
}

export function placeItems(screens: readonly { id: ScreenId; title: string }[]): PaletteItem[] {
  return inGroup('Go to', [
    ...screens.map(({ id, title }) => ({
      icon: AppWindow,
      label: title,
      run: () => showScreen(id),
    })),
    { icon: Keyboard, label: 'Keyboard shortcuts', run: () => openDialog({ type: 'shortcuts' }) },
    { icon: Plus, label: 'New agent…', run: () => openDialog({ type: 'new_agent' }) },
    { icon: Plus, label: 'Attach an agent…', run: () => openDialog({ type: 'attach' }) },
    { icon: Server, label: 'Add a host…', run: () => openDialog({ type: 'add_host' }) },
    { icon: Play, label: 'Run the demo', run: startDemo },
  ]);
}

/** Plain text, or the text after `/history`, can be searched for. */
export function searchItems(typed: string): PaletteItem[] {
  const explicit = /^\s*\/history\s+(\S.*)$/.exec(typed)?.[1];
  const text = (explicit ?? typed).trim();
  if (text === '' || (explicit === undefined && /^\/\w*(\s|$)/.test(text))) return [];
  return inGroup('Search', [
    { id: 'text', icon: Search, label: `Search for “${text}”`, run: () => searchHistory(text) },
  ]);
}
