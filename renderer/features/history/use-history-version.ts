import { useEffect, useState } from 'react';
import { onOperatorEvents } from '../../stores/events';

const REFRESH_MS = 500;

/** A number that grows soon after a host's executions change, and at most once in `refreshMs`. */
export function useHistoryVersion(host: string, refreshMs = REFRESH_MS): number {
  const [version, setVersion] = useState(0);
  useEffect(() => {
    let timer: number | undefined;
    const stopListening = onOperatorEvents((from, events) => {
      if (from !== host || !events.some((event) => event.type === 'execution')) return;
      timer ??= window.setTimeout(() => {
        timer = undefined;
        setVersion((last) => last + 1);
      }, refreshMs);
    });
    return () => {
      stopListening();
      clearTimeout(timer);
    };
  }, [host, refreshMs]);
  return version;
}
