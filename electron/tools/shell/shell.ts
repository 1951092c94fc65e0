import { manualPage } from '@shared/manual/manual';
import { shellInputs } from '@shared/tools/shell-tool';
import { validate } from '@shared/validation';
import { appliedSettings } from '../../supervisor/features/jobs/applied-settings';
import { stopWithinBudget, transcribeControl } from '../control-call';
import type { Tool, ToolContext, ToolReply } from '../tool';
import { jobReply } from './job-reply';
import { jsonReply } from './json-reply';
import { run } from './run';

function poll(id: string, context: ToolContext): Promise<ToolReply> {
  context.supervisor.executions.getOwn(context.caller, id);
  transcribeControl({ action: 'poll', execution_id: id }, context);
  return jobReply(id, { unfinished: 'running', finished: 'done' }, context);
}

/** A job that had already ended by itself is reported as it ended. */
async function cancel(id: string, context: ToolContext): Promise<ToolReply> {
  const { executions } = context.supervisor;
  executions.getOwn(context.caller, id);
  transcribeControl({ action: 'stop', execution_id: id }, context);
  await stopWithinBudget(id, context);
  const { ending } = executions.get(id);
  const finished = ending === 'stopped' || ending === 'cancelled' ? 'cancelled' : 'done';
  return jobReply(id, { unfinished: 'running', finished }, context);
}

function settings({ supervisor }: ToolContext): ToolReply {
  const rows = appliedSettings(supervisor.services.config, supervisor.machine);
  return jsonReply({ status: 'ok', settings: rows.map(({ source: _source, ...row }) => row) });
}

export const shell: Tool<'shell'> = ({ action, input = {}, reasoning }, context) => {
  const subject = `shell ${action}`;
  switch (action) {
    case 'run':
      return run(validate(shellInputs.run, input, subject), reasoning, context);
    case 'poll':
      return poll(validate(shellInputs.poll, input, subject).job_id, context);
    case 'cancel':
      return cancel(validate(shellInputs.cancel, input, subject).job_id, context);
    case 'settings':
      validate(shellInputs.settings, input, subject);
      return settings(context);
    case 'manual':
      return jsonReply({
        status: 'ok',
        ...manualPage(validate(shellInputs.manual, input, subject).topic),
      });
  }
};
