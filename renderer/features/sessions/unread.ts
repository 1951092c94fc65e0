import type { Session } from '@shared/session';
import { useEffect } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

const MAX_REMEMBERED = 500;

/** For each session, as `HOST ID`, its `last_active_at` when the operator last looked at it. */
const useSeen = create<Record<string, number>>()(persist(() => ({}), { name: 'seen-sessions' }));

/** Whether it has done something since the operator last looked at it. */
export function useHasNews(host: string, session: Session): boolean {
  return useSeen(
    (seen) => session.last_active_at > (seen[`${host} ${session.id}`] ?? session.created_at),
  );
}

/** Counts the session as read for as long as the caller shows it. */
export function useMarkRead(host: string, { id, last_active_at }: Session): void {
  useEffect(() => {
    const { [`${host} ${id}`]: _earlier, ...others } = useSeen.getState();
    const recent = Object.entries(others).slice(-MAX_REMEMBERED);
    useSeen.setState(Object.fromEntries([...recent, [`${host} ${id}`, last_active_at]]), true);
  }, [host, id, last_active_at]);
}
