import { KIB } from '@shared/limits';
import { call } from '../../stores/api';
import { useHosts } from '../../stores/hosts';
import type { ExecutionRef } from '../../stores/navigation';
import type { OutputPiece, TerminalPeer } from './attach';

/** How much earlier output is played into a terminal as it opens. */
const REPLAY_BYTES = 512 * KIB;
const READ_BYTES = 128 * KIB;
const READ_WAIT_MS = 10_000;

/** A PTY execution. It is read by offset, so there is no gap and no repeat. */
export function executionPeer({ host, executionId: execution_id }: ExecutionRef): TerminalPeer {
  let offset: number | undefined;
  return {
    async read(): Promise<OutputPiece> {
      if (offset === undefined) {
        const { execution } = await call(host, 'executions.get', { execution_id });
        offset = Math.max(0, execution.output_bytes - REPLAY_BYTES);
      }
      const request = { execution_id, offset, max_bytes: READ_BYTES, wait_ms: READ_WAIT_MS };
      const piece = await call(host, 'output.read', request);
      offset = piece.next_offset;
      return piece;
    },
    isLive: () => useHosts.getState().states.get(host)?.live.has(execution_id) === true,
    type: (chars) => call(host, 'executions.type', { execution_id, chars }),
    resize: (size) => call(host, 'executions.resize', { execution_id, ...size }),
  };
}
