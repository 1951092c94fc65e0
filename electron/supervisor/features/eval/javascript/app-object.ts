import { id } from '@shared/api/method';
import { WatchdeckError } from '@shared/errors';
import type { Execution } from '@shared/execution';
import { MAX_READ_BYTES } from '@shared/limits';
import { validate } from '@shared/validation';
import { z } from 'zod';
import type { OutputStore } from '../../../base/output/output-store';
import type { EventBus } from '../../../base/runtime/event-bus';
import { randomId } from '../../../base/runtime/ids';
import type { Executions } from '../../../engine/executions/executions';
import type { Sessions } from '../../../engine/sessions/sessions';

const filterSchema = z
  .strictObject({ session_id: id.optional(), limit: z.number().int().min(1).max(1000).default(50) })
  .prefault({});
const selectionSchema = z
  .strictObject({ session_id: id.optional(), execution_id: id.optional() })
  .prefault({});

/** Only what reads: nothing here can answer a card or change a policy. */
export interface AppSources {
  sessions: Pick<Sessions, 'all' | 'get'>;
  executions: Pick<Executions, 'get'>;
  output: Pick<OutputStore, 'read'>;
  bus: Pick<EventBus, 'publish'>;
  /** Newest first. */
  recent(filter: z.output<typeof filterSchema>): Execution[];
}

/** The supervisor's side of `app`, for the length of one evaluation. */
export class AppObject {
  private savedView: string | undefined;

  constructor(
    private readonly sources: AppSources,
    private readonly sessionId: string,
    private readonly preserveUi: boolean,
  ) {}

  async call(method: string, argument: unknown): Promise<unknown> {
    const { sessions, executions, recent } = this.sources;
    const subject = `app.${method}`;
    switch (method) {
      case 'sessions':
        return sessions.all();
      case 'executions':
        return recent(validate(filterSchema, argument, subject));
      case 'execution':
        return executions.get(validate(id, argument, subject));
      case 'output':
        return this.tailOf(executions.get(validate(id, argument, subject)));
      case 'select':
        return this.select(validate(selectionSchema, argument, subject));
      default:
        throw new WatchdeckError('unknown_method', `There is no ${subject}.`);
    }
  }

  /** Puts the operator's view back, where it was to be preserved. */
  close(): void {
    if (this.savedView === undefined) return;
    const request = { action: 'restore', token: this.savedView } as const;
    this.sources.bus.publish({ type: 'view', request });
  }

  private async tailOf(execution: Execution): Promise<string> {
    const offset = Math.max(0, execution.output_bytes - MAX_READ_BYTES);
    return (await this.sources.output.read(execution, offset, MAX_READ_BYTES)).toString();
  }

  private select({ session_id, execution_id }: z.output<typeof selectionSchema>): void {
    const { sessions, executions, bus } = this.sources;
    const holder = execution_id === undefined ? undefined : executions.get(execution_id).session_id;
    const session = sessions.get(holder ?? session_id ?? this.sessionId);
    // Saved only now, so that an expression that selects nothing never undoes the operator's moves.
    if (this.preserveUi && this.savedView === undefined) {
      this.savedView = randomId(12);
      bus.publish({ type: 'view', request: { action: 'save', token: this.savedView } });
    }
    const request = { action: 'select', session_id: session.id, execution_id } as const;
    bus.publish({ type: 'view', request });
  }
}
