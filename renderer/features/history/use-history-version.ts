import { useEffect, useState } from 'react';
import { onOperatorEvents } from '../../stores/events';

const REFRESH_MS = 500;

/** A number that grows soon after a host's executions change, and at most twice a second. */
export function useHistoryVersion(host: string): number {
  const [version, setVersion] = useState(0);
  useEffect(() => {
    let timer: number | undefined;
    const stopListening = onOperatorEvents((from, events) => {
      if (from !== host || !events.some((event) => event.type === 'execution')) return;
      timer ??= window.setTimeout(() => {
        timer = undefined;
        setVersion((last) => last + 1);
      }, REFRESH_MS);
    });
    return () => {
      stopListening();
      clearTimeout(timer);
    };
  }, [host]);
  return version;
}
