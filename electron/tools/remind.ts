import { WatchdeckError } from '@shared/errors';
import type { ToolInput } from '@shared/tools/catalog';
import { MAX_REMINDER_SECONDS } from '@shared/tools/remind-tool';
import { z } from 'zod';
import type { Tool } from './tool';

type ReminderFacts = { reminder_id: string } & ({ at: string } | { cancelled: true });

function invalid(message: string): WatchdeckError {
  return new WatchdeckError('invalid_input', message);
}

function dueTime({ in_seconds, at }: ToolInput<'Remind'>, now: number): number {
  if (in_seconds !== undefined && at === undefined) return now + in_seconds * 1000;
  if (in_seconds !== undefined || at === undefined) throw invalid('Give either in_seconds or at.');
  const withSeconds = at.replace(/(T\d\d:\d\d)(?=[Z+-])/, '$1:00');
  if (!z.iso.datetime({ offset: true }).safeParse(withSeconds).success) {
    throw invalid(
      `at is not a date and time with its offset. Write it as 2030-01-31T09:00:00+01:00.`,
    );
  }
  const dueAt = Date.parse(withSeconds);
  if (dueAt < now || dueAt > now + MAX_REMINDER_SECONDS * 1000) {
    throw invalid(`at must lie within the coming year. It is now ${new Date(now).toISOString()}.`);
  }
  return dueAt;
}

export const remind: Tool<'Remind', ReminderFacts> = (input, { agent, call }) => {
  const { cancel, ...reminder } = input;
  if (cancel !== undefined) {
    if (Object.keys(reminder).length > 0) throw invalid('Give cancel alone, with no other field.');
    agent.cancelReminder(cancel);
    return {
      text: `Reminder ${cancel} is cancelled.`,
      facts: { reminder_id: cancel, cancelled: true },
    };
  }
  if (input.message === undefined) throw invalid('Give a message, or cancel with an id.');
  const dueAt = dueTime(input, call.clock.now());
  const reminder_id = agent.addReminder(dueAt, input.message);
  const at = new Date(dueAt).toISOString();
  return { text: `Reminder ${reminder_id} is set for ${at}.`, facts: { reminder_id, at } };
};
