import { KIB } from '@shared/limits';
import { clipText } from '../../base/output/text-boundaries';
import type { Services } from '../../base/services';
import type { Approvals } from '../../engine/approvals/approvals';
import type { Executions } from '../../engine/executions/executions';
import type { Mailbox } from '../../engine/mailbox/mailbox';
import type { Sessions } from '../../engine/sessions/sessions';
import type { Transcript } from '../../engine/sessions/transcript';
import type { ClientBoundaries } from '../confined-clients/client-boundaries';

const MAX_TEXT_BYTES = 32 * KIB;

export interface AgentParts {
  services: Services;
  sessions: Sessions;
  transcript: Transcript;
  mailbox: Mailbox;
  approvals: Approvals;
  executions: Executions;
  boundaries: Pick<ClientBoundaries, 'accessTo'>;
}

/** A client's text, cut to what a row or an item may hold. */
export function bounded(text: string): string {
  return clipText(text, MAX_TEXT_BYTES);
}

/** Words of the conversation as they may be stored, which is not at all without `keep_prompts`. */
export function keptText({ config }: Services, text: string | undefined): string | undefined {
  return config.current.keep_prompts && text?.trim() ? bounded(text.trim()) : undefined;
}
