import type { changesApi } from '@shared/api/changes';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function changeHandlers({ changes: { review } }: OperatorFace): Handlers<typeof changesApi> {
  return {
    'changes.get': (request) => review.report(request),
    'changes.turns': ({ session_id }) => review.turnsOf(session_id),
    'changes.of_path': ({ path, limit }) => review.ofPath(path, limit),
    'changes.plan_undo': (request) => review.planUndo(request),
    'changes.undo': (request) => review.undo(request),
  };
}
