import { toFailure } from '@shared/errors';
import type { ClientAdapter } from '../clients/adapter';
import { findClient, installAdvice, untestedWarning } from '../clients/installed-client';
import { ADAPTERS } from '../clients/registry';
import type { Check } from './check';

/** Nobody needs every client, so none of them fails the examination. */
async function clientCheck(adapter: ClientAdapter): Promise<Check> {
  const name = adapter.title;
  try {
    const client = await findClient(adapter, process.env);
    if (client.isUntested) {
      const fix = `Upgrade it with "${installAdvice(adapter)}".`;
      return { name, status: 'warning', detail: untestedWarning(adapter, client), fix };
    }
    const detail = `${client.version} at ${client.path}; start it with "watchdeck launch ${adapter.command}"`;
    return { name, status: 'ok', detail };
  } catch (error) {
    const { code, message } = toFailure(error);
    if (code !== 'client_missing') return { name, status: 'warning', detail: message };
    const fix = `To use it, install it with "${installAdvice(adapter)}".`;
    return { name, status: 'warning', detail: `there is no "${adapter.command}" on PATH`, fix };
  }
}

export function clientChecks(): Promise<Check[]> {
  return Promise.all(ADAPTERS.map(clientCheck));
}
