import type { Authority } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import { POLL_RETENTION_MS } from '@shared/limits';
import { tellsOfEnding } from '@shared/notice';
import { ExecutionStore } from '../../base/history/execution-store';
import type { ByteRange } from '../../base/output/excerpt';
import type { OutputStore } from '../../base/output/output-store';
import { readSpool } from '../../base/output/spool';
import { ownerOf } from '../../base/runtime/caller';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';
import type { Mailbox } from '../mailbox/mailbox';
import type { Transcript } from '../sessions/transcript';
import { endingNotice } from './ending-notice';
import type { ExecutionHooks } from './request';

/** Writes executions down, and announces each change once it is stored. */
export class Ledger {
  readonly store: ExecutionStore;
  /** Fires inside the transaction that stores an ending, for what must commit with it. */
  readonly settling = new Emitter<Execution>();

  constructor(
    private readonly services: Services,
    private readonly transcript: Transcript,
    private readonly mailbox: Mailbox,
    private readonly output: OutputStore,
  ) {
    this.store = new ExecutionStore(services.database);
    mailbox.delivered.on(({ kind, execution_id }) => {
      if (execution_id !== undefined && tellsOfEnding(kind)) this.store.clearRetryKey(execution_id);
    });
  }

  open(execution: Execution, authority: Authority, parentEventId: number | undefined): void {
    const { execution_id } = execution;
    this.services.database.transaction(() => {
      this.announce(execution);
      const detail = { kind: 'execution', execution_id } as const;
      const event = this.transcript.append(ownerOf(execution), detail, parentEventId);
      this.store.insert(execution, event.id);
      this.store.setAuthority(execution_id, authority);
    });
  }

  update(execution: Execution, authority?: Authority): void {
    this.services.database.transaction(() => {
      this.store.update(execution);
      if (authority) this.store.setAuthority(execution.execution_id, authority);
      this.announce(execution);
    });
  }

  /** An ending, its breadcrumb and its notice commit together or not at all. */
  settle(execution: Execution, settling?: ExecutionHooks['settling']): void {
    const { execution_id } = execution;
    this.services.database.transaction(() => {
      this.update(execution);
      // A retry of what was withdrawn is a new request.
      if (execution.ending === 'cancelled') this.store.clearRetryKey(execution_id);
      this.settling.emit(execution);
      if (!execution.yielded) return;
      const notice = endingNotice(execution, this.unread(execution));
      this.transcript.append(ownerOf(execution), { kind: 'completion', execution_id });
      this.mailbox.post(ownerOf(execution), settling?.(execution, notice) ?? notice);
    });
  }

  /** The output that the owner has not been given. */
  unread(execution: Execution): ByteRange {
    const path = this.output.rawPath(execution);
    return this.services.masker.maskRange({
      read: (offset, length) => readSpool(path, offset, length),
      start: execution.output_bytes === 0 ? 0 : this.store.readOffset(execution.execution_id),
      end: execution.output_bytes,
      growing: execution.state !== 'finished',
    });
  }

  /** On a full disk the owner still gets its output, and may get it again. */
  markRead({ execution_id }: Execution, offset: number): void {
    this.services.database.attempt(() => this.store.setReadOffset(execution_id, offset));
  }

  /** Its notice then need not wake the owner, nor repeat output that the owner was given. */
  markEndingSeen(execution: Execution, seen: { withOutput: boolean }): void {
    if (execution.state !== 'finished' || !execution.yielded) return;
    const { execution_id } = execution;
    this.services.database.attempt(() =>
      this.mailbox.quiet(ownerOf(execution), execution_id, seen.withOutput),
    );
  }

  /** Past the polling window its spool may be compressed, and is read by its artifact. */
  isPollable({ finished_at = Infinity }: Execution): boolean {
    return this.services.clock.now() - finished_at < POLL_RETENTION_MS;
  }

  private announce(execution: Execution): void {
    const { database, bus } = this.services;
    database.afterCommit(() => bus.publish({ type: 'execution', execution }));
  }
}
