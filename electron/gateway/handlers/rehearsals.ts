import type { rehearsalsApi } from '@shared/api/rehearsals';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function rehearsalHandlers({ rehearsals }: OperatorFace): Handlers<typeof rehearsalsApi> {
  return {
    'rehearsals.run': ({ id }) => rehearsals.run(id),
    'rehearsals.get': ({ id }) => rehearsals.stateOf(id),
  };
}
