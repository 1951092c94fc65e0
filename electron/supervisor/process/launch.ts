import { InitProcess } from './init-process';
import type { Launcher } from './launch-spec';

export const launch: Launcher = (spec, listener) => new InitProcess(spec, listener);
