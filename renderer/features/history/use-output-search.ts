import type { HistoryFilter } from '@shared/api/history';
import type { Finding, SearchStep, TypedPattern } from '@shared/api/output';
import { messageOf, toFailure } from '@shared/errors';
import { useEffect, useRef, useState } from 'react';
import { call } from '../../stores/api';

/** A search waits once it has this many more lines than were last asked for. */
const LINES_A_ROUND = 2000;

export interface SearchProgress {
  state: 'searching' | 'waiting' | 'done' | 'cancelled' | 'failed';
  problem?: string;
  findings: Finding[];
  executions: number;
  bytes: number;
  unreadable: string[];
}

export interface OutputSearch extends SearchProgress {
  goOn(): void;
  cancel(): void;
}

const BEGINNING: SearchProgress = {
  state: 'searching',
  findings: [],
  executions: 0,
  bytes: 0,
  unreadable: [],
};

export function countLines(findings: readonly Finding[]): number {
  return findings.reduce((sum, finding) => sum + finding.hits.length, 0);
}

function withStep(progress: SearchProgress, step: SearchStep): SearchProgress {
  return {
    ...progress,
    findings: [...progress.findings, ...step.findings],
    executions: progress.executions + step.searched_executions,
    bytes: progress.bytes + step.searched_bytes,
    unreadable: [...progress.unreadable, ...step.unreadable],
  };
}

type SearchRequest = TypedPattern & { filter: HistoryFilter };

async function startSearch(host: string, request: SearchRequest): Promise<{ id: string }> {
  const { fixed, pattern, filter } = request;
  if (!fixed) return call(host, 'search.start', { pattern, filter });
  try {
    return await call(host, 'search.start', request);
  } catch (error) {
    if (toFailure(error).code !== 'invalid_input') throw error;
    // A remote host of version 0.1.0 takes only regular expressions.
    const escaped = pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
    return call(host, 'search.start', { pattern: escaped, filter });
  }
}

/** One search on a host, pulled a step at a time. */
class Search {
  private progress = BEGINNING;
  private readonly started: Promise<{ id: string }>;

  constructor(
    private readonly host: string,
    request: SearchRequest,
    private readonly report: (progress: SearchProgress) => void,
  ) {
    this.started = startSearch(host, request);
  }

  async pull(): Promise<void> {
    this.update({ state: 'searching' });
    try {
      const search = await this.started;
      for (let lines = 0; lines < LINES_A_ROUND; ) {
        if (this.isCancelled()) return;
        const step = await call(this.host, 'search.next', search);
        if (step === null) return this.update({ state: 'done' });
        this.update(withStep(this.progress, step));
        lines += countLines(step.findings);
      }
      this.update({ state: 'waiting' });
    } catch (error) {
      this.update({ state: 'failed', problem: messageOf(error) });
    }
  }

  cancel(): void {
    this.update({ state: 'cancelled' });
    // A search that never started, or whose host is gone, has nothing to end.
    this.started.then((search) => call(this.host, 'search.cancel', search)).catch(() => {});
  }

  private isCancelled(): boolean {
    return this.progress.state === 'cancelled';
  }

  private update(changes: Partial<SearchProgress>): void {
    if (this.isCancelled()) return;
    this.progress = { ...this.progress, ...changes };
    this.report(this.progress);
  }
}

/** Searches again when the host, the filter or the request changes, and ends with its screen. */
export function useOutputSearch(
  host: string,
  filter: HistoryFilter,
  request: TypedPattern,
): OutputSearch {
  const [progress, setProgress] = useState(BEGINNING);
  const current = useRef<Search>(undefined);
  useEffect(() => {
    const search = new Search(host, { ...request, filter }, setProgress);
    current.current = search;
    void search.pull();
    return () => search.cancel();
  }, [host, JSON.stringify(filter), request]);
  return {
    ...progress,
    goOn: () => void current.current?.pull(),
    cancel: () => current.current?.cancel(),
  };
}
