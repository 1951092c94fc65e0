import type { tasksApi } from '@shared/api/tasks';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function taskHandlers({ tasks }: OperatorFace): Handlers<typeof tasksApi> {
  return {
    'tasks.list': () => ({
      tasks: tasks.list(),
      path: tasks.file.path,
      problem: tasks.file.problem,
    }),
    'tasks.add': (fields) => tasks.add(fields),
    'tasks.update': ({ name, changes, confirmed_tier }) =>
      tasks.update(name, changes, confirmed_tier),
    'tasks.tier': (fields) => tasks.tierOf(fields),
    'tasks.remove': ({ name }) => {
      tasks.remove(name);
      return null;
    },
    'tasks.run': ({ name, wait }) => tasks.run(name, wait),
    'tasks.runs': ({ name, limit }) => tasks.runs(name, limit),
  };
}
