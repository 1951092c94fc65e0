import type { rehearsalsApi } from '@shared/api/rehearsals';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

export function rehearsalHandlers({ rehearsals }: Supervisor): Handlers<typeof rehearsalsApi> {
  return {
    'rehearsals.run': ({ id }) => rehearsals.run(id),
    'rehearsals.get': ({ id }) => rehearsals.stateOf(id),
  };
}
