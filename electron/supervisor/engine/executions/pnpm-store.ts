import { resolve } from 'node:path';
import type { PreparedStep } from '../launch/launch';
import { CacheLocations } from '../sandbox/caches/cache-locations';
import { pnpmStoreVariable } from '../sandbox/caches/cache-variables';
import type { ExecutionStep } from './steps';

/** Keeps a confined pnpm on its usual store. It follows the sandbox's step, which may move that. */
export function pnpmStoreStep(home: string): ExecutionStep {
  return {
    async prepare({ authority, record }, { env, cwd }): Promise<PreparedStep> {
      if (authority.confinement !== 'kernel' || !/\bpnpm\b/.test(record.command)) return {};
      // The line may enter a project whose own settings name a store.
      const entered = [...record.command.matchAll(/(?:\bcd|-C|--dir) +([\w./-]+)/g)];
      const folders = [cwd, ...entered.map(([, name = '']) => resolve(cwd, name))];
      const wanted = folders.map((folder) =>
        pnpmStoreVariable(new CacheLocations(home, folder, env)),
      );
      return wanted.includes(undefined) ? {} : { changes: { env: { ...env, ...wanted[0] } } };
    },
  };
}
