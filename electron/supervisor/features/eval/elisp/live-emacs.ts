import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { launch } from '../../../base/process/launch';
import type { LaunchSpec, ProcessEnd, RunningProcess } from '../../../base/process/launch-spec';
import { randomId } from '../../../base/runtime/ids';
import { type EvaluationListener, type Evaluator, endFor } from '../evaluator';
import { decodeResult } from '../result-line';
import { liveForm } from './forms';

const ABANDONED =
  'Emacs was told to abandon the form, whose effects so far remain. If it is still busy, the operator can type C-g.';

export interface LiveEmacsOptions {
  client: string;
  server: string | undefined;
  /** A folder that no confined command can reach. */
  privateFolder: string;
  /** The user's own, under which emacsclient looks for the server. */
  tempFolder: string | undefined;
  preserveUi: boolean;
  timeoutMs: number;
}

function conclude(
  report: string | undefined,
  client: { end: ProcessEnd; output: string },
  listener: EvaluationListener,
): void {
  const { end } = client;
  if (report) {
    const [line = '', ...streams] = report.split('\n');
    const [printed, messages] = streams.map((base64) => Buffer.from(base64, 'base64'));
    if (printed?.length) listener.printed(printed);
    if (messages?.length) listener.diagnostic(messages);
    const result = decodeResult(line);
    listener.ended(endFor(result), result);
    return;
  }
  const hasBegun = report !== undefined;
  if (end.kind !== 'exited') {
    if (hasBegun) listener.hint(ABANDONED);
    listener.ended(end);
  } else if (hasBegun) {
    listener.ended({ kind: 'lost', cause: `Emacs gave no result. ${client.output}`.trim() });
  } else {
    const cause = `No Emacs server answered. The operator can start one with M-x server-start, or name it in eval.emacs.server. ${client.output}`;
    listener.ended({ kind: 'launch_failed', cause: cause.trim() });
  }
}

/** Evaluates in the operator's running Emacs. */
export function liveEmacs(expression: string, options: LiveEmacsOptions): Evaluator {
  const folder = join(options.privateFolder, `eval-${randomId(12)}`);
  const reportPath = join(folder, 'report');
  const server = options.server === undefined ? [] : [`--socket-name=${options.server}`];
  const form = liveForm(expression, { ...options, reportPath });

  const start = (spec: LaunchSpec, listener: EvaluationListener): RunningProcess => {
    // An alternate editor would start another Emacs in place of the missing one.
    const { TMPDIR: _sessionTemp, ALTERNATE_EDITOR: _editor, ...env } = spec.env;
    if (options.tempFolder !== undefined) env.TMPDIR = options.tempFolder;
    const said: string[] = [];
    try {
      mkdirSync(folder, { mode: 0o700 });
    } catch (error) {
      // Emacs then evaluates nothing, and this explains why.
      said.push(`${messageOf(error)}. `);
    }
    return launch(
      { ...spec, env },
      {
        started: () => listener.started(),
        output: (_stream, bytes) => said.push(bytes.toString()),
        ended: (end) => {
          const report = existsSync(reportPath) ? readFileSync(reportPath, 'latin1') : undefined;
          rmSync(folder, { recursive: true, force: true });
          conclude(report, { end, output: said.join('') }, listener);
        },
      },
    );
  };
  return {
    program: { dialect: 'opaque', argv: [options.client, ...server, '--eval', form] },
    start,
  };
}
