import type { InputOf, MethodName, OutputOf } from '@shared/api/operator-api';
import { type Failure, toFailure } from '@shared/errors';
import { QueryClient, useQuery as useLibraryQuery } from '@tanstack/react-query';
import { useCallback, useEffect, useId } from 'react';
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

/** Events say when to ask, so nothing is asked on focus, retried, or kept after its last use. */
const client = new QueryClient({
  defaultOptions: { queries: { enabled: false, retry: false, gcTime: 0, networkMode: 'always' } },
});

/** Reads from a host, and reads again when the input changes or the host reconnects. */
export function useQuery<Name extends MethodName>(
  host: string,
  name: Name,
  input: InputOf<Name>,
  { topic, version }: QueryOptions = {},
): Query<OutputOf<Name>> {
  // Callers do not share answers, because each has its own `version`.
  const caller = useId();
  const question = JSON.stringify([host, name, input]);
  const epoch = useHosts(({ states }) => states.get(host)?.epoch);
  const {
    data,
    error,
    refetch: ask,
  } = useLibraryQuery(
    {
      queryKey: [caller, question],
      queryFn: async () => ({ version, output: await call(host, name, input) }),
    },
    client,
  );

  const refetch = useCallback(async () => {
    // An answer on its way may predate the change. Cancelling it instead of waiting for it would
    // show nothing for as long as changes come faster than answers.
    const isAsking = client.isFetching({ queryKey: [caller, question] }) > 0;
    if (isAsking) await ask({ cancelRefetch: false });
    await ask({ cancelRefetch: false });
  }, [ask, caller, question]);

  useEffect(() => void refetch(), [refetch, epoch, version]);

  useEffect(() => {
    if (topic === undefined) return undefined;
    return onOperatorEvents((from, events) => {
      const changed = events.some((event) => event.type === 'changed' && event.topic === topic);
      if (from === host && changed) void refetch();
    });
  }, [host, topic, refetch]);

  return {
    data: data?.output,
    error: error ? toFailure(error) : undefined,
    isCurrent: data !== undefined && data.version === version,
    refetch,
  };
}
