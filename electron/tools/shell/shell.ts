import { manualPage } from '@shared/manual/manual';
import { shellInputs } from '@shared/tools/shell-tool';
import { validate } from '@shared/validation';
import { transcribeControl } from '../control-call';
import type { Tool, ToolContext, ToolReply } from '../tool';
import { type JobFacts, jobReply } from './job-reply';
import { jsonReply, type ShellFacts } from './json-reply';
import { run } from './run';

function poll(id: string, context: ToolContext): Promise<ToolReply<JobFacts>> {
  context.agent.executions.get(id);
  transcribeControl({ action: 'poll', execution_id: id }, context);
  return jobReply(id, { unfinished: 'running', finished: 'done' }, context);
}

/** A job that had already ended by itself is reported as it ended. */
async function cancel(id: string, context: ToolContext): Promise<ToolReply<JobFacts>> {
  const { executions } = context.agent;
  const execution = executions.get(id);
  transcribeControl({ action: 'stop', execution_id: id }, context);
  await executions.stop(execution, context.call);
  const { ending } = executions.get(id);
  const finished = ending === 'stopped' || ending === 'cancelled' ? 'cancelled' : 'done';
  return jobReply(id, { unfinished: 'running', finished }, context);
}

function settings({ agent }: ToolContext): ToolReply<ShellFacts> {
  const rows = agent.shellSettings();
  return jsonReply({ status: 'ok', settings: rows.map(({ source: _source, ...row }) => row) });
}

export const shell: Tool<'shell', ShellFacts> = ({ action, input = {}, reasoning }, context) => {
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
