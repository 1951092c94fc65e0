import { messageOf, WatchdeckError } from '@shared/errors';
import { type Options, parseExpressionAt, tokenizer, tokTypes } from 'acorn';

const OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  preserveParens: true,
};

const ADVICE =
  'Assign with x = 2 instead of declaring, join steps with commas, or wrap statements in (async () => { ... })().';

/** The expression that `text` holds, less a last semicolon. Throws where it holds anything else. */
export function oneExpression(text: string): string {
  let cause = 'more follows the first';
  try {
    const { end } = parseExpressionAt(text, 0, OPTIONS);
    const rest = [...tokenizer(text.slice(end), OPTIONS)];
    if (rest.every((token) => token.type === tokTypes.semi)) return text.slice(0, end);
  } catch (error) {
    cause = messageOf(error);
  }
  const message = `Eval reads one JavaScript expression, and nothing ran: ${cause}. ${ADVICE}`;
  throw new WatchdeckError('invalid_input', message);
}
