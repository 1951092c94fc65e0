import type { executionsApi } from '@shared/api/executions';
import type { Execution } from '@shared/execution';
import { PREVIEW_BYTES } from '@shared/limits';
import { outputMissing } from '../../supervisor/base/output/output-store';
import { fromCharacterStart, toTextEnd } from '../../supervisor/base/output/text-boundaries';
import { ownerOf } from '../../supervisor/base/runtime/caller';
import { waitUntil } from '../../supervisor/base/runtime/wait-until';
import { interrupt, type } from '../../supervisor/engine/executions/controls';
import type { Supervisor } from '../../supervisor/supervisor';
import type { Handlers } from '../rpc/api';

const STOPPED_BY_OPERATOR = 'The operator stopped it.';

export function executionHandlers(supervisor: Supervisor): Handlers<typeof executionsApi> {
  const { executions, ledger, transcript, output, sessions, services } = supervisor;

  const transcribe = (execution: Execution, action: 'interrupt' | 'stop'): void => {
    const { execution_id, state } = execution;
    if (state === 'finished') return;
    const detail = { kind: 'control', action, by: 'operator', execution_id } as const;
    services.database.attempt(() => transcript.append(ownerOf(execution), detail));
  };

  return {
    'executions.live': () => executions.allLive().map((live) => live.record),
    'executions.get': ({ execution_id }) => ({
      execution: executions.get(execution_id),
      decisions: ledger.store.decisions(execution_id),
      event_id: ledger.store.eventId(execution_id),
    }),
    'executions.toolRecords': ({ execution_id }) => transcript.toolRecords(execution_id),
    'executions.interrupt': ({ execution_id }) => {
      const execution = executions.get(execution_id);
      interrupt(executions, execution);
      transcribe(execution, 'interrupt');
      return null;
    },
    'executions.stop': ({ execution_id }) => {
      transcribe(executions.get(execution_id), 'stop');
      return executions.stop(execution_id, STOPPED_BY_OPERATOR);
    },
    'executions.stopAll': async ({ session_id }) => {
      if (session_id !== undefined) sessions.get(session_id);
      const [stopped] = await Promise.all([
        executions.stopAll(executions.allLive(session_id), STOPPED_BY_OPERATOR),
        supervisor.evaluators.endHelpers(session_id),
      ]);
      return stopped;
    },
    'executions.type': ({ execution_id, chars }) => {
      type(executions, executions.get(execution_id), chars);
      return null;
    },
    'executions.resize': ({ execution_id, columns, rows }) => {
      if (executions.get(execution_id).tty)
        executions.live(execution_id)?.run?.resize(columns, rows);
      return null;
    },
    'output.preview': async ({ execution_id }) => {
      const execution = executions.get(execution_id);
      const retained = await output.retainedBytes(execution);
      const end = Math.min(retained ?? 0, execution.output_bytes);
      const start = Math.max(0, end - PREVIEW_BYTES);
      const bytes = await output.read(execution, start, end - start);
      const tail = start === 0 ? bytes : fromCharacterStart(bytes);
      const text = (execution.state === 'finished' ? tail : toTextEnd(tail)).toString();
      return { text, omitted_bytes: end - tail.length, retained_bytes: retained ?? null };
    },
    'output.read': async ({ execution_id, offset, max_bytes, wait_ms }, signal) => {
      const live = executions.live(execution_id);
      if (live !== undefined) {
        const { clock } = services;
        const hasNews = (): boolean => live.isFinished || live.record.output_bytes > offset;
        await waitUntil(hasNews, live.changed, { clock, deadline: clock.now() + wait_ms, signal });
      }
      const execution = executions.get(execution_id);
      const bytes = await output.read(execution, offset, max_bytes);
      if (bytes.length === 0 && offset < execution.output_bytes) throw outputMissing(execution);
      const next_offset = offset + bytes.length;
      const done = execution.state === 'finished' && next_offset >= execution.output_bytes;
      return { base64: bytes.toString('base64'), next_offset, done };
    },
  };
}
