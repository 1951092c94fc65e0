import { actionOf, fieldsForeignTo, type TaskChanges, type TaskFields } from '@shared/task';
import { type Document, isMap, isScalar, isSeq, YAMLSeq } from 'yaml';
import { removeItem } from '../../base/config/yaml-edit';

/** Adds the removals that a new action or a new kind of schedule implies. */
export function withReplacements(changes: TaskChanges): TaskChanges {
  const action = actionOf(changes);
  const displaced = action === undefined ? [] : fieldsForeignTo(action);
  if (changes.every) displaced.push('cron', 'timezone');
  if (changes.cron) displaced.push('every');
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...displaced.map((field) => [field, null]), ...given]);
}

/** Makes the list where the file has none, or has only its key. */
function taskList(document: Document): YAMLSeq {
  const found = document.get('tasks', true);
  if (isSeq(found)) return found;
  const list = new YAMLSeq();
  if (isScalar(found)) list.commentBefore = found.commentBefore ?? found.comment;
  if (!isMap(document.contents)) {
    const { commentBefore, comment } = document.contents ?? {};
    document.contents = document.createNode({});
    document.contents.commentBefore = commentBefore ?? comment;
  }
  document.set('tasks', list);
  return list;
}

export function appendTask(document: Document, task: TaskFields): void {
  const list = taskList(document);
  const entry = document.createNode(task);
  entry.spaceBefore = list.items.length > 0;
  list.flow = false;
  list.add(entry);
}

export function changeTask(document: Document, index: number, changes: TaskChanges): void {
  const entry = taskList(document).get(index);
  if (!isMap(entry)) throw new Error('its entry is an alias');
  for (const [field, value] of Object.entries(changes)) {
    const position = entry.items.findIndex(({ key }) => isScalar(key) && key.value === field);
    if (value !== null) entry.set(field, value);
    else if (position >= 0) removeItem(entry, position);
  }
}

export function removeTask(document: Document, index: number): void {
  removeItem(taskList(document), index);
}
