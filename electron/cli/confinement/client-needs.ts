import type { ClientName } from '@shared/clients';
import { claudeState } from './claude-state';
import type { ClientState, StateRequest } from './client-state';
import { codexState } from './codex-state';
import { codexTrustArguments } from './codex-trust';
import { geminiState } from './gemini-state';
import { opencodeState } from './opencode-state';

/** What one client needs of its sandbox. */
export interface ClientNeeds {
  openState(state: ClientState, request: StateRequest): void;
  /** Goes before its other arguments. */
  furtherArguments?(request: StateRequest, workspace: string): Promise<string[]>;
  /** It mounts a sandbox of its own, which any Landlock rule about paths would forbid. */
  nestsSandbox?: boolean;
}

export const CLIENT_NEEDS: Record<ClientName, ClientNeeds> = {
  claude: { openState: claudeState },
  codex: { openState: codexState, furtherArguments: codexTrustArguments, nestsSandbox: true },
  gemini: { openState: geminiState },
  opencode: { openState: opencodeState },
};
