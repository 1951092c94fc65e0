import { formatAge, MINUTE_MS, SECOND_MS } from '@shared/display/quantities';
import { type ReactElement, useEffect, useState } from 'react';

/** The time since a moment. It redraws each `finestMs` at first, and each minute after one. */
export function useAge(since: number, finestMs = SECOND_MS): number {
  const [now, setNow] = useState(Date.now);
  const age = Math.max(0, now - since);
  useEffect(() => {
    const step = age < MINUTE_MS ? finestMs : MINUTE_MS;
    const due = since + age + step - (age % step);
    const timer = setTimeout(() => setNow(Math.max(Date.now(), due)), due - Date.now());
    return () => clearTimeout(timer);
  }, [since, age, finestMs]);
  return age;
}

export function Age({ since }: { since: number }): ReactElement {
  return <>{formatAge(useAge(since))}</>;
}
