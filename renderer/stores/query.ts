import type { InputOf, MethodName, OutputOf } from '@shared/api/operator-api';
import { type Failure, toFailure } from '@shared/errors';
import { useCallback, useEffect, useRef, useState } from 'react';
import { call } from './api';
import { onOperatorEvents } from './events';
import { useHosts } from './hosts';

export interface Query<Value> {
  /** Undefined until the first answer. It stays while the same question is asked again. */
  data: Value | undefined;
  error: Failure | undefined;
  /** Whether the answer is for the latest `version`. */
  isCurrent: boolean;
  refetch(): void;
}

interface QueryOptions {
  /** Asks again on a `changed` event with this topic. */
  topic?: string;
  /** Asks again whenever this value changes. */
  version?: string | number;
}

interface Answer<Value> {
  question: string;
  version: QueryOptions['version'];
  data?: Value;
  error?: Failure;
}

/** Runs one `task` at a time. Requests that come meanwhile add up to one more run. */
export function coalesce(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await task();
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}

/** Reads from a host, and reads again when the input changes or the host reconnects. */
export function useQuery<Name extends MethodName>(
  host: string,
  name: Name,
  input: InputOf<Name>,
  { topic, version }: QueryOptions = {},
): Query<OutputOf<Name>> {
  const inputJson = JSON.stringify(input);
  const question = `${host} ${name} ${inputJson}`;
  const epoch = useHosts(({ states }) => states.get(host)?.epoch);
  const [answer, setAnswer] = useState<Answer<OutputOf<Name>>>();
  const ask = useRef<() => void>(undefined);
  const latestVersion = useRef(version);
  const refetch = useCallback(() => ask.current?.(), []);

  useEffect(() => {
    let current = true;
    ask.current = coalesce(async () => {
      const askedVersion = latestVersion.current;
      const result = await call(host, name, JSON.parse(inputJson)).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: toFailure(error) }),
      );
      if (!current) return;
      setAnswer((last) => ({
        question,
        version: askedVersion,
        data: last?.question === question ? last.data : undefined,
        ...result,
      }));
    });
    return () => {
      current = false;
    };
  }, [host, name, inputJson, question]);

  // Each of these makes the answer stale.
  useEffect(() => {
    latestVersion.current = version;
    refetch();
  }, [refetch, question, epoch, version]);

  useEffect(() => {
    if (topic === undefined) return undefined;
    return onOperatorEvents((from, events) => {
      const changed = events.some((event) => event.type === 'changed' && event.topic === topic);
      if (from === host && changed) refetch();
    });
  }, [host, topic, refetch]);

  const fresh = answer?.question === question ? answer : undefined;
  const isCurrent = fresh !== undefined && fresh.version === version;
  return { data: fresh?.data, error: fresh?.error, isCurrent, refetch };
}
