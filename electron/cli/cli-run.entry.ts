import { registerClaudeShell } from './commands/claude-shell';
import { registerRun } from './commands/run';
import { runProgram } from './run-program';

runProgram([registerRun, registerClaudeShell]);
