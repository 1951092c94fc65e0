import type { Execution } from '@shared/execution';
import { maskSecrets } from '@shared/secrets';
import { describeState } from '../../supervisor/engine/executions/state-wording';
import { REMOVED_NOTE } from '../output-caveats';

const STDERR_TAIL_CHARS = 600;
const BROAD_SCAN =
  /\bfind\s(?![^|;&]*-maxdepth)|\brglob\(|\bos\.walk\(|\*\*\/|\b(?:grep|ls)\s+-\w*[rR]|-Recurse\b/;

/** What `status` hides: a bad ending, or signs of a failure that the exit code has swallowed. */
export function warningOf(
  execution: Execution,
  streams: { stdout: string; stderr: string },
): string | undefined {
  const printed = `${streams.stdout}\n${streams.stderr}`;
  const missingModule = /No module named '?([\w.]{1,100})/.exec(printed)?.[1];
  const findings = [
    execution.exit_code !== 0 && `The command ${describeState(execution)}.`,
    execution.diagnostic,
    execution.output_removed && REMOVED_NOTE,
    printed.includes('Traceback (most recent call last)') && 'It printed a Python traceback.',
    missingModule &&
      `No module named ${missingModule}: use the project's own interpreter, such as .venv/bin/python.`,
  ].filter(Boolean);
  if (findings.length === 0) return undefined;
  // Masked before it is cut, so that the cut cannot leave the end of a secret unrecognized.
  const tail = maskSecrets(streams.stderr).trim().slice(-STDERR_TAIL_CHARS);
  if (tail !== '') findings.push(`End of stderr: ${Buffer.from(tail).toString()}`);
  return findings.join(' ');
}

export function timeoutMessage({ command, started_at = 0, expires_at = 0 }: Execution): string {
  const seconds = (expires_at - started_at) / 1000;
  const message = `The command timed out after ${seconds} s and was stopped; its output so far is here. Check what it already did, and use async: true for long work.`;
  if (!BROAD_SCAN.test(command)) return message;
  return `${message} It looks like a broad recursive scan: narrow the folder, or list files with rg --files --hidden -g '!{.git,node_modules}' and filter that.`;
}
