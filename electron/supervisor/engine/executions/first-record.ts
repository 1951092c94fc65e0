import { type Authority, NO_GRANTS } from '@shared/boundary';
import { artifactAddress, type Execution } from '@shared/execution';
import type { Clock } from '../../base/runtime/clock';
import type { Subject, Verdict } from '../permissions/verdict';
import type { Sandbox } from '../sandbox/sandbox';
import type { ExecutionRequest } from './request';

/** What is denied gets no authority, so its record shows the session's plain boundary. */
export function firstAuthority(
  { session }: Subject,
  verdict: Verdict,
  sandbox: Sandbox,
): Authority {
  if (verdict.action !== 'deny') return verdict.authority;
  const isConfined = sandbox.health.available && session.tier !== 'danger-full-access';
  const fallback = verdict.decision.by === 'scan' ? 'scan' : 'none';
  const confinement = isConfined ? 'kernel' : fallback;
  return { tier: session.tier, confinement, grants: NO_GRANTS, bypass: false };
}

/** An execution's record as it is first written, before anything is spawned. */
export function firstRecord(
  subject: Subject,
  request: ExecutionRequest,
  verdict: Verdict,
  { sandbox, clock }: { sandbox: Sandbox; clock: Clock },
): Execution {
  const { executionId, session, owner, kind, command, cwd, tty, requested } = subject;
  return {
    execution_id: executionId,
    session_id: session.id,
    owner,
    kind,
    command,
    description: request.description,
    cwd,
    tty,
    durable: request.durable ?? false,
    requested,
    state: verdict.action === 'ask' ? 'awaiting_approval' : 'queued',
    sandbox: sandbox.report(firstAuthority(subject, verdict, sandbox)),
    hints: [],
    yielded: false,
    created_at: clock.now(),
    output_bytes: 0,
    output_lines: 0,
    artifact: artifactAddress(session.id, executionId),
  };
}
