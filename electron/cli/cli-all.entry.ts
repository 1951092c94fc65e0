import { openWindow } from './commands/open';
import { COMMANDS } from './program';
import { reportFailure, runProgram } from './run-program';

if (process.argv.length > 2) runProgram(COMMANDS);
else openWindow().catch(reportFailure);
