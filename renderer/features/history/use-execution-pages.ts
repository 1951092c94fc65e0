import type { HistoryFilter } from '@shared/api/history';
import { messageOf } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { useEffect, useRef, useState } from 'react';
import { call } from '../../stores/api';
import { onOperatorEvents } from '../../stores/events';
import { useHosts } from '../../stores/hosts';

const PAGE_SIZE = 100;

interface Pages {
  executions: Execution[];
  next: number | undefined;
  /** The filter that these answer. While another is asked, they stay in sight. */
  question: string;
}

export interface ExecutionPages extends Partial<Pages> {
  problem: string | undefined;
  loadOlder(): void;
  /** Starts again from the newest. */
  reload(): void;
}

function withUpdates(executions: Execution[], updates: Map<string, Execution>): Execution[] {
  if (!executions.some(({ execution_id }) => updates.has(execution_id))) return executions;
  return executions.map((execution) => updates.get(execution.execution_id) ?? execution);
}

/** History's matches, as far back as they have been asked for. Their states stay current. */
export function useExecutionPages(host: string, filter: HistoryFilter): ExecutionPages {
  const question = JSON.stringify([host, filter]);
  const epoch = useHosts(({ states }) => states.get(host)?.epoch);
  const [pages, setPages] = useState<Pages>();
  const [problem, setProblem] = useState<string>();
  /** The request under way, with the changes that it may be too early to hold. */
  const pending = useRef<Map<string, Execution>>(undefined);

  async function load(before: number | undefined): Promise<void> {
    const updates = new Map<string, Execution>();
    pending.current = updates;
    const input = { ...filter, before, limit: PAGE_SIZE };
    const page = await call(host, 'history.list', input).catch(messageOf);
    if (pending.current !== updates) return;
    pending.current = undefined;
    setProblem(typeof page === 'string' ? page : undefined);
    if (typeof page === 'string') return;
    setPages((last) => {
      const newer = before === undefined ? [] : (last?.executions ?? []);
      const executions = [...newer, ...withUpdates(page.executions, updates)];
      return { executions, next: page.next, question };
    });
  }

  useEffect(() => void load(undefined), [question, epoch]);

  useEffect(
    () =>
      onOperatorEvents((from, events) => {
        if (from !== host) return;
        const updates = new Map<string, Execution>();
        for (const event of events) {
          if (event.type !== 'execution') continue;
          updates.set(event.execution.execution_id, event.execution);
          pending.current?.set(event.execution.execution_id, event.execution);
        }
        if (updates.size === 0) return;
        setPages((last) => last && { ...last, executions: withUpdates(last.executions, updates) });
      }),
    [host],
  );

  function loadOlder(): void {
    const isIdle = pending.current === undefined && pages?.question === question;
    if (isIdle && pages.next !== undefined) void load(pages.next);
  }

  return { ...pages, problem, loadOlder, reload: () => void load(undefined) };
}
