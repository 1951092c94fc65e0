import { resolve } from 'node:path';
import { expandHome } from '../../base/config/fields';
import { listExecutions } from '../../base/history/execution-queries';
import type { OutputStore } from '../../base/output/output-store';
import { builtFile } from '../../base/runtime/installation';
import type { Services } from '../../base/services';
import type { Executions } from '../../engine/executions/executions';
import type { Program } from '../../engine/executions/request';
import type { Sessions } from '../../engine/sessions/sessions';
import { batchEvaluator } from './batch-evaluator';
import { findEmacsProgram } from './elisp/emacs-program';
import { batchForm } from './elisp/forms';
import { liveEmacs } from './elisp/live-emacs';
import type { Evaluator } from './evaluator';
import { AppObject, type AppSources } from './javascript/app-object';
import { LiveSession } from './javascript/live-session';
import { oneExpression } from './javascript/one-expression';

export interface EvalRequest {
  sessionId: string;
  expression: string;
  language: 'javascript' | 'elisp';
  mode: 'live' | 'batch';
  preserveUi: boolean;
}

export interface EvalParts {
  services: Services;
  sessions: Sessions;
  executions: Executions;
  output: OutputStore;
}

/** One of Watchdeck's own scripts, on the runtime that Watchdeck itself runs on. */
function scriptProgram(script: string, ...parameters: string[]): Program {
  return {
    dialect: 'opaque',
    argv: [process.execPath, builtFile(script), ...parameters],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
}

/** Picks the evaluator for each request, and owns the sessions' live helpers. */
export class Evaluators {
  private readonly liveSessions = new Map<string, LiveSession>();
  private readonly appSources: AppSources;

  constructor(private readonly parts: EvalParts) {
    const { services, sessions, executions, output } = parts;
    const recent: AppSources['recent'] = ({ limit, ...filter }) => {
      const { rows } = listExecutions(services.database, filter, { limit });
      return rows.map(({ execution }) => executions.get(execution.execution_id));
    };
    this.appSources = { sessions, executions, output, bus: services.bus, recent };
  }

  /** Throws where the request cannot work, so that nobody is asked to approve it. */
  evaluatorFor(request: EvalRequest): Evaluator {
    if (request.language === 'elisp') return this.elisp(request);
    const expression = oneExpression(request.expression);
    if (request.mode === 'live') return this.liveJavaScript({ ...request, expression });
    const base64 = Buffer.from(expression).toString('base64');
    return batchEvaluator((marker) => scriptProgram('eval-batch.cjs', marker, base64));
  }

  /** Ends one session's live helper, or all, and with it the timers and processes that it holds. */
  async endHelpers(sessionId?: string): Promise<void> {
    const chosen = [...this.liveSessions].filter(([id]) => id === (sessionId ?? id));
    await Promise.all(chosen.map(([, session]) => session.endHelper()));
  }

  async release(sessionId: string): Promise<void> {
    await this.endHelpers(sessionId);
    this.liveSessions.delete(sessionId);
  }

  forgetSession(sessionId: string): Promise<void> {
    return this.release(sessionId);
  }

  dispose(): Promise<void> {
    return this.endHelpers();
  }

  private liveJavaScript({ sessionId, expression, preserveUi }: EvalRequest): Evaluator {
    const runtimeFolder = this.parts.services.places.runtime;
    return {
      program: scriptProgram('eval-live.cjs'),
      start: (spec, listener) => {
        const session =
          this.liveSessions.get(sessionId) ?? new LiveSession({ runtimeFolder, sessionId });
        this.liveSessions.set(sessionId, session);
        const app = new AppObject(this.appSources, sessionId, preserveUi);
        return session.evaluate({ expression, spec, app, listener });
      },
    };
  }

  private elisp({ sessionId, expression, mode, preserveUi }: EvalRequest): Evaluator {
    const { services, sessions } = this.parts;
    const { emacs, timeout_ms } = services.config.current.eval;
    const expand = (path: string): string => expandHome(path, services.places.home);
    const { workspace } = sessions.getOpen(sessionId);
    const env = sessions.environment(sessionId);
    if (mode === 'live') {
      return liveEmacs(expression, {
        client: findEmacsProgram(expand(emacs.client), 'client', { workspace, env }),
        server: emacs.server && expand(emacs.server),
        privateFolder: services.places.runtime,
        tempFolder: env.TMPDIR,
        preserveUi,
        timeoutMs: timeout_ms,
      });
    }
    const program = findEmacsProgram(expand(emacs.program), 'program', { workspace, env });
    const loadPath = emacs.load_path.flatMap((path) => ['-L', resolve(workspace, expand(path))]);
    return batchEvaluator((marker) => ({
      dialect: 'opaque',
      argv: [program, '--batch', '-Q', ...loadPath, '--eval', batchForm(expression, marker)],
    }));
  }
}
