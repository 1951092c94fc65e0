import { InitProcess } from './init-process';
import type { Launcher } from './launch-spec';
import { PosixProcess } from './portable/posix-process';
import { WindowsProcess } from './portable/windows-process';

/** The init is a Linux program, so other systems launch without it. */
export const launch: Launcher = (spec, listener) => {
  if (process.platform === 'linux') return new InitProcess(spec, listener);
  if (process.platform === 'win32') return new WindowsProcess(spec, listener);
  return new PosixProcess(spec, listener);
};
