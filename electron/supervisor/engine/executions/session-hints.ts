import type { Execution, Hint } from '@shared/execution';
import type { LaunchSpec } from '../../base/process/launch-spec';
import { analyze } from '../../base/shell-syntax/analyze';
import { programOf } from '../../base/shell-syntax/script';
import type { LaunchResult, PreparedStep } from '../launch/launch';
import { makeHint } from '../sandbox/hints/hint';
import { mayHaveFailed } from '../sandbox/hints/hints';
import { shellFunctionHint } from '../sandbox/hints/tool-hints';
import type { Environment } from '../sessions/environment';
import type { Sessions } from '../sessions/sessions';
import type { LiveExecution } from './live-execution';
import type { ExecutionStep } from './steps';
import { labelOf } from './wording';

const MAX_NAMED = 3;
const PROCESS_PROGRAM = /\b(pgrep|pkill|pidof|killall|kill|ps|lsof|fuser)\b/;
/** `$!`, `$$` and `%1` are processes of the line itself, which it does see. */
const OWN_PROCESS = /\$[!$]|\s%[\d%+]|\$\(jobs\b/;
const PORT_IN_USE = /\bEADDRINUSE\b|\baddress already in use\b|\bport \d+ is (already )?in use\b/i;

function looksForProcesses(command: string): boolean {
  if (!PROCESS_PROGRAM.test(command) || OWN_PROCESS.test(command)) return false;
  return analyze(command).commands.some((part) => {
    const program = programOf(part) ?? '';
    return PROCESS_PROGRAM.exec(program)?.[0] === program;
  });
}

function processHint({ execution, outputTail }: LaunchResult, running: Execution[]): Hint[] {
  const isPortTaken = mayHaveFailed(execution) && PORT_IN_USE.test(outputTail);
  const isOnHost = ({ sandbox }: Execution): boolean => sandbox.network === true;
  const others = running.filter((other) => !isPortTaken || isOnHost(other) === isOnHost(execution));
  if (others.length === 0 || !(isPortTaken || looksForProcesses(execution.command))) return [];
  const named = others
    .slice(-MAX_NAMED)
    .map((other) => `${other.execution_id} (${labelOf(other)})`);
  const fact = isPortTaken
    ? "A session's commands share their ports."
    : 'A confined command sees only its own processes, and a process id from another command means nothing in it.';
  const cause = `${fact} Still running in this session: ${named.join(', ')}.`;
  const advice = 'StopExecution ends one, and ListExecutions shows whether it still runs.';
  return [makeHint('other_execution', cause, advice)];
}

function withheldHint({ execution, outputTail }: LaunchResult, withheld: string[]): Hint[] {
  const { command } = execution;
  const missed = withheld.filter((name) => {
    if (!/^\w+$/.test(name) || command.includes(`${name}=`)) return false;
    const isRead = new RegExp(`(\\$\\{?|\\bprintenv )${name}\\b`).test(command);
    return isRead || (mayHaveFailed(execution) && new RegExp(`\\b${name}\\b`).test(outputTail));
  });
  if (missed.length === 0) return [];
  const names = missed.slice(0, MAX_NAMED).join(', ');
  const cause = `Watchdeck withholds ${names} from commands, as secret_names in config.yml matches it.`;
  const advice =
    'No grant or bypass passes it. Ask the operator to narrow secret_names and start the agent again.';
  return [makeHint('withheld_variable', cause, advice)];
}

/** Explains what a command missed because of its session: a variable, a function, a process. */
export class SessionHints implements ExecutionStep {
  private readonly running = new Set<LiveExecution>();

  constructor(private readonly sessions: Sessions) {}

  async prepare(live: LiveExecution, { env }: Pick<LaunchSpec, 'env'>): Promise<PreparedStep> {
    this.running.add(live);
    return {
      finish: async (result): Promise<Hint[]> => {
        this.running.delete(live);
        return result ? this.explain(live, result, env) : [];
      },
    };
  }

  rejoin(live: LiveExecution): Promise<PreparedStep> {
    const isConfined = live.authority.confinement === 'kernel';
    return isConfined ? this.prepare(live, { env: {} }) : Promise.resolve({});
  }

  private explain(live: LiveExecution, result: LaunchResult, env: Environment): Hint[] {
    const { session_id } = live.record;
    const withheld = this.sessions.get(session_id).withheld.filter((name) => !(name in env));
    const others = [...this.running]
      .map(({ record }) => record)
      .filter((other) => other.session_id === session_id);
    const shellFunction = shellFunctionHint(result.outputTail, env);
    return [
      ...withheldHint(result, withheld),
      ...(shellFunction ? [shellFunction] : []),
      ...(live.authority.confinement === 'kernel' ? processHint(result, others) : []),
    ];
  }
}
