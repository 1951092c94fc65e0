import type { Hint } from '@shared/execution';

/** The permissions that some hints tell an agent to ask for. */
export function requestIn(hints: Hint[]) {
  const json = /additional_permissions=(\{.*?\}) and a/.exec(hints.map(({ text }) => text).join());
  return json?.[1] === undefined ? undefined : JSON.parse(json[1]);
}
