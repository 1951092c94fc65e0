import { manualPage } from '@shared/manual/manual';
import { shellInputs } from '@shared/tools/shell-tool';
import { validate } from '@shared/validation';
import { appliedSettings } from '../../supervisor/jobs/applied-settings';
import type { Tool, ToolContext, ToolReply } from '../tool';
import { jobReply } from './job-reply';
import { jsonReply } from './json-reply';
import { run } from './run';

function transcribe(action: 'poll' | 'stop', execution_id: string, context: ToolContext): void {
  const { supervisor, caller, parentEventId } = context;
  const detail = { kind: 'control', action, by: 'agent', execution_id } as const;
  supervisor.services.database.attempt(() =>
    supervisor.transcript.append(caller, detail, parentEventId),
  );
}

function poll(id: string, context: ToolContext): Promise<ToolReply> {
  context.supervisor.executions.getOwn(context.caller, id);
  transcribe('poll', id, context);
  return jobReply(id, { unfinished: 'running', finished: 'done' }, context);
}

/** A job that had already ended by itself is reported as it ended. */
async function cancel(id: string, context: ToolContext): Promise<ToolReply> {
  const { executions } = context.supervisor;
  executions.getOwn(context.caller, id);
  transcribe('stop', id, context);
  const { ending } = await executions.stop(id);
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
