import type { InboxItem, ItemResponse } from '../inbox';

/** How an inbox item reads in the window, on the command line and in a notification. */
export interface ItemDescription {
  heading: string;
  /** Follows the session's name, as in "shop has a question". */
  request: string;
  /** Whether an agent can do nothing until it is answered. */
  blocks: boolean;
  /** The responses that it takes, each with the label of its button. */
  responses: Partial<Record<ItemResponse['verb'], string>>;
}

const DISMISS = { dismiss: 'Dismiss' };

/** There is no default, so the compiler refuses a kind of item that has no description. */
export function describeItem(item: InboxItem): ItemDescription {
  switch (item.kind) {
    case 'permission':
      return {
        heading: `Allow ${item.tool}?`,
        request: 'asks for permission',
        blocks: true,
        responses: { approve: 'Allow', deny: 'Deny' },
      };
    case 'question':
      return {
        heading: item.questions.length > 1 ? `${item.questions.length} questions` : 'A question',
        request: 'has a question',
        blocks: true,
        responses: { answer: 'Answer', deny: 'Decline' },
      };
    case 'plan':
      return {
        heading: 'Go ahead with this plan?',
        request: 'has a plan',
        blocks: true,
        responses: { approve: 'Approve', deny: 'Send back' },
      };
    case 'waiting':
      return {
        heading: 'Waits in its own terminal',
        request: 'waits for you in its terminal',
        blocks: true,
        responses: DISMISS,
      };
    case 'terminal':
      return {
        heading: 'A terminal waits for input',
        request: 'has a terminal that waits for input',
        blocks: true,
        responses: DISMISS,
      };
    case 'finished':
      return {
        heading: 'Finished',
        request: 'has finished',
        blocks: false,
        responses: { answer: 'Reply', ...DISMISS },
      };
    case 'protected_change':
      return {
        heading: item.set_aside ? 'A file was set aside' : 'A protected file changed',
        request: 'has a change to a protected file',
        blocks: false,
        responses: item.set_aside
          ? { approve: 'Restore', dismiss: 'Leave it aside' }
          : { approve: 'Keep', deny: 'Set aside' },
      };
    case 'alert':
      return {
        heading: 'Needs a look',
        request: 'needs a look',
        blocks: false,
        responses: DISMISS,
      };
  }
}
