import type { Services } from '../../base/services';
import type { Ledger } from '../../engine/executions/ledger';
import type { Mailbox } from '../../engine/mailbox/mailbox';
import type { Sessions } from '../../engine/sessions/sessions';
import type { Transcript } from '../../engine/sessions/transcript';

export interface ChangesParts {
  services: Services;
  sessions: Sessions;
  ledger: Ledger;
  mailbox: Mailbox;
  transcript: Transcript;
  /** Is told of the protected files that an undo writes, as the operator has agreed to them. */
  protectedChanges: { accept(path: string): void };
  /** The id of the session's open turn. */
  turnOf(sessionId: string): string | undefined;
}

/** Longer than the ids of executions, sessions, edits and turns, so that it is none of theirs. */
export const ACTION_ID_LENGTH = 12;
