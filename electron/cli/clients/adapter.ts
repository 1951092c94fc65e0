import type { ClientName } from '@shared/clients';
import type { Client } from '@shared/session';
import type { TurnFollower } from '../turns/turn-follower';
import type { TurnLink } from '../turns/turn-link';
import type { ClientStart } from './guards/findings';

/** The name of Watchdeck's MCP server in every client. */
export const SERVER_NAME = 'watchdeck';
/** What a launch raises a client's call timeout to. */
export const CLIENT_TIMEOUT_MS = 24 * 60 * 60_000;

export type Argv = [program: string, ...args: string[]];

/** What an adapter needs to plan one launch. */
export interface LaunchRequest {
  /** The user's arguments for the client. */
  args: string[];
  env: NodeJS.ProcessEnv;
  isTerminal: boolean;
  /** Starts `watchdeck mcp` for this launch. */
  bridge: Argv;
  /** What the bridge needs to find the supervisor, from a client that passes on little. */
  bridgeEnv: Record<string, string>;
  /** Starts `watchdeck hook` for this launch. */
  hook: Argv;
  /** A private folder that lasts as long as the launch. */
  folder: string;
  /** Its built-in shell tool stays on, as the routing has been proven. */
  isShellRouted?: boolean;
}

/** How a client's built-in shell tool is run through Watchdeck, in place of being turned off. */
export interface ShellRouter {
  /** Why it cannot be, where the arguments or the settings show that. */
  obstacle(start: ClientStart): string | undefined;
  /** Texts to write in the launch's folder. `wrapper` runs one script of the client's shell. */
  files(wrapper: Argv): Record<string, string>;
  /** Tries the routing with the real client, and says why it failed if it did. */
  prove(program: string, folder: string): Promise<string | undefined>;
}

export interface LaunchPlan {
  args: string[];
  /** Changes to the terminal's environment. An undefined value removes. */
  env: NodeJS.ProcessEnv;
  /** Texts to write first, by their path in the launch's folder. */
  files: Record<string, string>;
  /** Runs once the files are there. */
  prepare?(): void;
}

/** Who makes a call. It comes from the client or its hooks, never from a tool's input. */
export interface Identity {
  conversation?: string;
  owner: string;
  /** It exits when its turn ends, so a wake-up would only linger in its queue. */
  isHeadless?: boolean;
}

/** A call that a client's hook makes to the bridge, which no model sees. */
export interface HookCall {
  /** The sub-agent that has left. */
  departed?: string;
  /** Whose turn the event belongs to, where the client's `TurnFollower` should hear of it. */
  agent?: Identity;
  /** A turn is about to begin with this text. Answering with `refusal` prevents it. */
  prompt?: { identity: Identity; text: string; refusal: object };
}

/** Follows one client's calls for as long as its bridge runs. */
export interface CallReader {
  identify(meta: Record<string, unknown>): Identity;
  /** Who reads the resource `uri`, or lists them all. Undefined where that cannot be known. */
  identifyReader(meta: Record<string, unknown>, uri?: string): Identity | undefined;
  /** Undefined where the call is no hook's. */
  readHook?(tool: string, input: unknown, meta: Record<string, unknown>): HookCall | undefined;
}

/** How Watchdeck launches one client of `CLIENTS`, and follows its calls. */
export interface ClientAdapter<Name extends ClientName = ClientName> {
  /** Its command, and its name in `watchdeck launch`. */
  command: Name;
  title: string;
  /** The name that it gives an MCP server. */
  mcpName: string;
  npmPackage: string;
  testedVersion: string;
  /** What an older version's `--help` must list. */
  neededOptions: string[];
  plan(request: LaunchRequest): LaunchPlan;
  shellRouter?: ShellRouter;
  /** The arguments with which it answers one prompt and exits. */
  headlessArgs(prompt: string): string[];
  /** Absent where its calls do not say whose they are. */
  createCallReader?(env: NodeJS.ProcessEnv): CallReader;
  /** Follows one conversation's turns, from the events of the client's hooks. */
  followTurns(link: TurnLink): TurnFollower;
  /** Runs in a launch, and reports the ends of turns that fire no hook. Gives the way to stop. */
  watchForEarlyEnds?(launchFolder: string, link: TurnLink): () => void;
  /** Hands an idle conversation a text as its user's prompt. */
  wake?(conversation: string, text: string): Promise<void>;
  /** Whether its hook may stay and wait for a wake-up. */
  isWokenByHook?(env: NodeJS.ProcessEnv): boolean;
}

export function describeClient(
  adapter: ClientAdapter,
  facts: { isLaunched: boolean; canBeWoken: boolean },
): Client {
  return {
    name: adapter.title,
    own_shell: facts.isLaunched ? 'off' : 'unknown',
    wake: facts.canBeWoken ? 'push' : 'wait',
  };
}

export function conversationKey(
  adapter: Pick<ClientAdapter, 'command'>,
  conversation: string,
): string {
  return `${adapter.command}:${conversation}`;
}
