import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { z } from 'zod';
import { type Places, resolvePlaces } from '../../supervisor/base/runtime/places';
import { SupervisorLink } from '../bridge/supervisor-link';
import { conversationKey, describeClient } from '../clients/adapter';
import { readJsonInput } from '../clients/json-input';
import { adapterNamed } from '../clients/registry';
import { isSupervisorRunning } from '../supervisor-starter';

/** Claude Code wakes its model when a hook ends with this, and shows it the hook's stderr. */
const WAKE_STATUS = 2;
const CHECK_MS = 1000;
const RESTART_PATIENCE_MS = 60_000;

const eventSchema = z.object({
  session_id: z.string().min(1).max(200),
  shares_session: z.boolean().optional(),
});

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

async function runHook(name: string, options: HookOptions): Promise<void> {
  const adapter = adapterNamed(name);
  const canBeWoken = adapter.isWokenByHook?.(process.env) ?? false;
  const isLaunched = options.launch !== undefined;
  const json = await readText(process.stdin);
  if (!canBeWoken && !isLaunched) return;
  const event = readJsonInput("The hook's input", eventSchema, () => json);
  const places = resolvePlaces();
  const parent = process.ppid;
  const link = new SupervisorLink(places, {
    session_id: options.session,
    launch: options.launch,
    resume_key: conversationKey(adapter, event.session_id),
    shares_session: event.shares_session,
    workspace: (canBeWoken && process.env.CLAUDE_PROJECT_DIR) || process.cwd(),
    client: describeClient(adapter, { isLaunched, canBeWoken }),
  });
  // A client that is killed leaves its hooks behind, and they must not stand in for it.
  const watch = setInterval(() => process.ppid !== parent && process.exit(0), CHECK_MS);
  try {
    if (canBeWoken && !(await hasSupervisor(places))) return;
    await link.connect();
    if (canBeWoken) await waitForWakeUp(link, options.launch ?? `process:${parent}`);
  } finally {
    clearInterval(watch);
    link.close();
  }
}

export function registerHook(program: Command): void {
  program
    .command('hook', { hidden: true })
    .description("tell Watchdeck of a client's conversation, and wait to wake it")
    .argument('<client>')
    .option('--launch <id>')
    .option('--session <id>')
    .action(runHook);
}
