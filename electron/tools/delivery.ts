import type { ToolResult } from '@shared/api/agent-api';
import { MAX_ERROR_RESULT_BYTES, MAX_RESULT_BYTES } from '@shared/limits';
import { clipText } from '../supervisor/base/output/text-boundaries';
import type { Mail } from '../supervisor/faces/agent-face';
import { formatOf } from './formats';
import { IMITATION_WARNING, withImitationsExposed } from './text-format';
import type { ToolContext, ToolReply } from './tool';

/** A result on its way to an agent. */
export interface Delivery extends Pick<Mail, 'settle'> {
  result: ToolResult;
}

const MAX_TEXT_BYTES = MAX_RESULT_BYTES - 1;
const SURPLUS_BYTES = 100;
const MAX_REPLY_BYTES = MAX_TEXT_BYTES - SURPLUS_BYTES - IMITATION_WARNING.length;

/** Adds as much of the caller's unread mail as the result has room for. */
export function deliver(tool: string, reply: ToolReply, { agent }: ToolContext): Delivery {
  const format = formatOf(tool);
  const text = withImitationsExposed(clipText(reply.text, MAX_REPLY_BYTES));
  const limit = reply.isError ? MAX_ERROR_RESULT_BYTES : MAX_TEXT_BYTES;
  let room = limit - SURPLUS_BYTES - Buffer.byteLength(text);
  const mail = agent.takeMail(reply.concluded ?? [], (notice) => {
    room -= Buffer.byteLength(format.notice(notice));
    return room >= 0;
  });
  const facts = { ...reply.facts, notices: mail.notices, more_notices: mail.surplus || undefined };
  return {
    result: { text: format.withMail(text, mail, facts), is_error: reply.isError === true, facts },
    settle: mail.settle,
  };
}
