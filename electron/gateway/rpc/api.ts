import type { Method } from '@shared/api/method';
import { WatchdeckError } from '@shared/errors';
import { validate } from '@shared/validation';
import type { z } from 'zod';
import { logIfInternal } from '../../supervisor/base/runtime/log';

export type Api = Record<string, Method>;

type Result<Methods extends Api, Name extends keyof Methods> = z.output<Methods[Name]['output']>;

/** The implementation of an API. `signal` aborts when the caller cancels or goes away. */
export type Handlers<Methods extends Api> = {
  [Name in keyof Methods]: (
    input: z.output<Methods[Name]['input']>,
    signal: AbortSignal,
  ) => Result<Methods, Name> | Promise<Result<Methods, Name>>;
};

export type Dispatch = (name: string, input: unknown, signal: AbortSignal) => Promise<unknown>;

/** Lets only valid calls of `api` through to `handlers`. */
export function dispatcher<Methods extends Api>(
  api: Methods,
  handlers: Handlers<Methods>,
): Dispatch {
  return async (name, input, signal) => {
    const method = Object.hasOwn(api, name) ? api[name] : undefined;
    if (method === undefined) {
      const message = `This socket has no method "${name}". If the two ends are different versions of Watchdeck, upgrade the older.`;
      throw new WatchdeckError('unknown_method', message);
    }
    const handler = handlers[name] as (input: unknown, signal: AbortSignal) => unknown;
    try {
      return await handler(validate(method.input, input ?? {}, name), signal);
    } catch (error) {
      logIfInternal(`The request ${name}`, error);
      throw error;
    }
  };
}
