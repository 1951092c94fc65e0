import { WatchdeckError } from '@shared/errors';
import type { PermissionRequest } from '@shared/execution';
import { type PermissionFields, permissionRequestOf } from '@shared/tools/permission-fields';
import type { ExecutionRequest } from '../supervisor/engine/executions/request';
import { evalReply } from './eval-reply';
import type { EvalFacts } from './facts';
import { runInForeground } from './run-in-foreground';
import type { Tool } from './tool';

/** Live Eval has no sandbox, so the only permission field that applies is the justification. */
function liveRequestOf(fields: PermissionFields): PermissionRequest | undefined {
  const {
    sandbox_permissions = 'use_default',
    additional_permissions = {},
    justification,
  } = fields;
  const { network, file_system = {} } = additional_permissions;
  if (sandbox_permissions !== 'use_default' || network || Object.keys(file_system).length > 0) {
    const message =
      'Live Eval has no sandbox, so sandbox_permissions and additional_permissions do not apply. Leave them out, or use mode "batch".';
    throw new WatchdeckError('invalid_input', message);
  }
  if (justification === undefined) return undefined;
  return { bypass: false, network: false, read: [], write: [], justification };
}

export const evaluate: Tool<'Eval', EvalFacts> = async (input, context) => {
  const { expression, mode = 'live', language = 'javascript', preserve_ui = true } = input;
  const requested = mode === 'live' ? liveRequestOf(input) : permissionRequestOf(input);
  const request: ExecutionRequest = {
    kind: mode === 'live' ? 'live_eval' : 'batch_eval',
    command: expression,
    stdio: 'split',
    description: language === 'elisp' ? 'Emacs Lisp' : undefined,
    requested,
    ...context.agent.evaluation({ expression, language, mode, preserveUi: preserve_ui }),
  };
  // It has a deadline of its own, so only the connection's budget can make it yield.
  return evalReply(await runInForeground(request, Number.POSITIVE_INFINITY, context), context);
};
