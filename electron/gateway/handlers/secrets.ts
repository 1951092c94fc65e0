import type { secretsApi } from '@shared/api/secrets';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

export function secretHandlers({ secrets }: OperatorFace): Handlers<typeof secretsApi> {
  return {
    'secrets.list': () => secrets.list(),
    'secrets.add': (definition) => secrets.add(definition),
    'secrets.remove': async ({ name }) => {
      await secrets.remove(name);
      return null;
    },
  };
}
