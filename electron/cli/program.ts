import { registerAgent } from './commands/agent';
import { registerApprovals } from './commands/approvals';
import { registerCall } from './commands/call';
import { registerChanges } from './commands/changes';
import { registerClaudeShell } from './commands/claude-shell';
import { registerCleanup } from './commands/cleanup';
import { registerDemo } from './commands/demo';
import { registerDoctor } from './commands/doctor';
import { registerExport } from './commands/export';
import { registerHistory } from './commands/history';
import { registerHook } from './commands/hook';
import { registerHost } from './commands/host';
import { registerHostCards } from './commands/host-cards';
import { registerInbox } from './commands/inbox';
import { registerLaunch } from './commands/launch';
import { registerMcp } from './commands/mcp';
import { registerOutput } from './commands/output';
import { registerPorts } from './commands/ports';
import { registerProcesses } from './commands/processes';
import { registerRehearse } from './commands/rehearse';
import { registerRules } from './commands/rules';
import { registerRun } from './commands/run';
import { registerSecret } from './commands/secret';
import { registerSend } from './commands/send';
import { registerServe } from './commands/serve';
import { registerSession } from './commands/session';
import { registerTask } from './commands/task';
import { registerUndo } from './commands/undo';
import { registerWait } from './commands/wait';
import { registerWorktree } from './commands/worktree';

/** In the order that the help lists them. */
export const COMMANDS = [
  registerLaunch,
  registerAgent,
  registerWorktree,
  registerServe,
  registerMcp,
  registerHook,
  registerClaudeShell,
  registerRun,
  registerCall,
  registerWait,
  registerSession,
  registerInbox,
  registerApprovals,
  registerRehearse,
  registerChanges,
  registerUndo,
  registerRules,
  registerSecret,
  registerHostCards,
  registerProcesses,
  registerPorts,
  registerHistory,
  registerOutput,
  registerExport,
  registerCleanup,
  registerSend,
  registerTask,
  registerHost,
  registerDoctor,
  registerDemo,
];
