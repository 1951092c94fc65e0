import { bash } from './bash';
import type { ObservedFacts } from './facts';
import type { Tool } from './tool';

export const inspect: Tool<'Inspect', ObservedFacts> = (input, context, dispatch) =>
  bash(input, { ...context, terms: { ...context.terms, read_only: true } }, dispatch);
