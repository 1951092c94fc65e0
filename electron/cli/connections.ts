import type { OperatorLink } from '@shared/api/operator-api';
import { WatchdeckError } from '@shared/errors';
import { connectOperator } from '../gateway/operator-client';
import { resolvePlaces } from '../supervisor/base/runtime/places';
import { isInConfinedClient } from './confinement/launch-socket';
import { connectOrStart, ensureSupervisor } from './supervisor-starter';

/** Does `work` as the operator, starting a supervisor where none runs. */
export async function asOperator<Result>(
  work: (link: OperatorLink) => Promise<Result>,
): Promise<Result> {
  const places = resolvePlaces();
  if (isInConfinedClient(places)) {
    throw new WatchdeckError(
      'unreachable',
      "A confined client cannot use the operator's commands.",
    );
  }
  const link = await connectOrStart(
    () => connectOperator(places),
    () => ensureSupervisor(places),
  );
  try {
    return await work(link);
  } finally {
    link.close();
  }
}
