import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT_OWNER } from '@shared/session';
import type { Command } from 'commander';
import { z } from 'zod';
import { type Places, resolvePlaces } from '../../supervisor/base/runtime/places';
import { SupervisorLink } from '../bridge/supervisor-link';
import { type ClientAdapter, conversationKey, describeClient } from '../clients/adapter';
import { readJsonInput } from '../clients/json-input';
import { adapterNamed } from '../clients/registry';
import { isSupervisorRunning } from '../supervisor-starter';
import { TurnLink } from '../turns/turn-link';

/** Claude Code wakes its model when a hook ends with this, and shows it the hook's stderr. */
const WAKE_STATUS = 2;
const CHECK_MS = 1000;
const RESTART_PATIENCE_MS = 60_000;

/** Gemini CLI's other events may come from a sub-agent, under an id of its own. */
const NAMING_EVENTS = ['SessionStart', 'BeforeAgent'];

const eventSchema = z.looseObject({
  hook_event_name: z.string().optional(),
  session_id: z.string().min(1).max(200).optional(),
  shares_session: z.boolean().optional(),
});
type HookInput = z.output<typeof eventSchema>;

interface HookOptions {
  launch?: string;
  session?: string;
}

/** The end of a turn is no reason to start a supervisor, but one may be restarting. */
async function hasSupervisor(places: Places): Promise<boolean> {
  const deadline = Date.now() + RESTART_PATIENCE_MS;
  while (!(await isSupervisorRunning(places))) {
    if (Date.now() > deadline) return false;
    await sleep(CHECK_MS);
  }
  return true;
}

async function waitForWakeUp(link: SupervisorLink, listener: string): Promise<void> {
  const text = await link.nextWakeUp(listener);
  if (text === undefined) return;
  console.error(text);
  process.exitCode = WAKE_STATUS;
}

/** An event that does not say which conversation the client holds goes to the launch's session. */
function conversationOf({ hook_event_name, session_id }: HookInput): string | undefined {
  const isNaming = hook_event_name === undefined || NAMING_EVENTS.includes(hook_event_name);
  return isNaming ? session_id : undefined;
}

async function followTurn(
  adapter: ClientAdapter,
  link: SupervisorLink,
  input: HookInput,
): Promise<void> {
  const { signal } = new AbortController();
  const answer = await adapter
    .followTurns(new TurnLink(link))
    .answer({ owner: ROOT_OWNER, input, signal });
  if (answer !== undefined) console.log(JSON.stringify(answer));
}

async function runHook(name: string, options: HookOptions): Promise<void> {
  const adapter = adapterNamed(name);
  const canBeWoken = adapter.isWokenByHook?.(process.env) ?? false;
  const isLaunched = options.launch !== undefined;
  const json = await readText(process.stdin);
  if (!canBeWoken && !isLaunched) return;
  const event = readJsonInput("The hook's input", eventSchema, () => json);
  const conversation = canBeWoken ? event.session_id : conversationOf(event);
  const places = resolvePlaces();
  const parent = process.ppid;
  const link = new SupervisorLink(places, {
    session_id: options.session,
    launch: options.launch,
    resume_key: conversation && conversationKey(adapter, conversation),
    shares_session: event.shares_session,
    workspace: (canBeWoken && process.env.CLAUDE_PROJECT_DIR) || process.cwd(),
    client: conversation ? describeClient(adapter, { isLaunched, canBeWoken }) : undefined,
  });
  // A client that is killed leaves its hooks behind, and they must not stand in for it.
  const watch = setInterval(() => process.ppid !== parent && process.exit(0), CHECK_MS);
  try {
    if (canBeWoken && !(await hasSupervisor(places))) return;
    if (conversation !== undefined) await link.connect();
    // A client whose calls have a reader tells of its turns through the bridge.
    if (adapter.createCallReader === undefined) await followTurn(adapter, link, event);
    if (!canBeWoken) return;
    if (isLaunched && event.hook_event_name === 'SessionStart') {
      await new TurnLink(link).report(ROOT_OWNER, { kind: 'ready' });
    }
    await waitForWakeUp(link, options.launch ?? `process:${parent}`);
  } finally {
    clearInterval(watch);
    link.close();
  }
}

export function registerHook(program: Command): void {
  program
    .command('hook', { hidden: true })
    .description("pass on an event of a client's hook, or wait to wake the client")
    .argument('<client>')
    .option('--launch <id>')
    .option('--session <id>')
    .action(runHook);
}
