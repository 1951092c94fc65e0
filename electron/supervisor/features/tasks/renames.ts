import type { TaskFields } from '@shared/task';

/** What a task does, as a text to compare. */
export function workOf({
  workspace,
  command,
  agent,
  prompt,
  session,
  message,
}: TaskFields): string {
  return JSON.stringify([workspace, command, agent, prompt, session, message]);
}

export function missingFrom(others: TaskFields[], tasks: TaskFields[]): TaskFields[] {
  const names = new Set(others.map(({ name }) => name));
  return tasks.filter(({ name }) => !names.has(name));
}

/** A task was renamed where one save removes it, and adds another that does the same work. */
export function renamesBetween(
  before: TaskFields[],
  after: TaskFields[],
): { from: string; to: string }[] {
  const added = missingFrom(before, after);
  return missingFrom(after, before).flatMap((gone) => {
    const index = added.findIndex((task) => workOf(task) === workOf(gone));
    if (index === -1) return [];
    return added.splice(index, 1).map(({ name }) => ({ from: gone.name, to: name }));
  });
}
