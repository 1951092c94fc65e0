import type { Execution } from '@shared/execution';
import { titleOf } from '@shared/transcript/status';
import type { ReactElement } from 'react';
import { AgentText, CommandLine } from './agent-text';
import { Badge } from './badge';

const KIND_BADGES: Partial<Record<Execution['kind'], string>> = {
  live_eval: 'live Eval',
  batch_eval: 'batch Eval',
};

/** One line that names an execution. Put it in a flex row. */
export function ExecutionTitle({ execution }: { execution: Execution }): ReactElement {
  const kind = KIND_BADGES[execution.kind];
  return (
    <>
      {execution.kind === 'monitor' ? (
        <span className="truncate">
          <AgentText text={titleOf(execution)} />
        </span>
      ) : (
        <CommandLine command={execution.command} />
      )}
      {kind && <Badge>{kind}</Badge>}
      {execution.tty && <Badge>tty</Badge>}
      {execution.durable && <Badge>job</Badge>}
    </>
  );
}
