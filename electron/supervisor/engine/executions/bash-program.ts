import { KIB } from '@shared/limits';
import { findBash } from '../../base/runtime/find-bash';
import type { Program } from './request';

/** Linux refuses one argument of 128 KiB or more. */
const MAX_ARGUMENT_BYTES = 120 * KIB;
const BASH = findBash();

export function bashProgram(command: string, shell = BASH): Program {
  const start = [shell, '--noprofile', '--norc', '-c', '--'];
  if (Buffer.byteLength(command) <= MAX_ARGUMENT_BYTES) {
    return { dialect: 'posix', argv: [...start, command, 'bash'] };
  }
  const runPayload = 'eval "$(cat <&4)" 4<&-';
  return { dialect: 'posix', argv: [...start, runPayload, 'bash'], payload: command };
}
