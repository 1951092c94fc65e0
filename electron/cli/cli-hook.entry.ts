import { registerHook } from './commands/hook';
import { runProgram } from './run-program';

runProgram([registerHook]);
