import type { SandboxHealth } from '@shared/boundary';
import { messageOf } from '@shared/errors';
import { GIB } from '@shared/limits';
import { configPath, tasksPath } from '../../supervisor/base/config/config-path';
import { ineffectiveSettings } from '../../supervisor/base/config/ineffective-settings';
import { configSchema } from '../../supervisor/base/config/schema';
import { parseYaml, readYamlText } from '../../supervisor/base/config/yaml-file';
import { describeSetAside, setAsideFolders } from '../../supervisor/base/history/set-aside';
import { freeBytes } from '../../supervisor/base/runtime/disk-space';
import type { Places } from '../../supervisor/base/runtime/places';
import { preparePlaces } from '../../supervisor/base/runtime/private-folders';
import { tasksFileSchema } from '../../supervisor/features/tasks/settings';
import { findElectron } from '../electron-runtime';
import type { Check } from './check';
import { clientChecks } from './clients';
import { confinementChecks } from './confinement';
import { bashChecks, windowChecks } from './platform';
import { probeSandbox } from './sandbox-probe';
import { secretsCheck } from './secrets';

export interface Findings {
  /** The runtime's path. */
  electron: string | undefined;
  sandbox: SandboxHealth | undefined;
  places: Places;
  checks: Check[];
}

function storageCheck(places: Places): Check {
  preparePlaces(places);
  const [setAside] = setAsideFolders(places.state);
  if (setAside) return { name: 'storage', status: 'warning', detail: describeSetAside(setAside) };
  const freeGib = freeBytes(places.state) / GIB;
  const detail = `${places.state}, with ${freeGib.toFixed(1)} GiB free`;
  if (freeGib >= 1) return { name: 'storage', status: 'ok', detail };
  return {
    name: 'storage',
    status: 'warning',
    detail,
    fix: 'Free space with "watchdeck cleanup".',
  };
}

function configurationCheck(places: Places): Check {
  const path = configPath(places);
  const text = readYamlText(path);
  const found = ineffectiveSettings({ path, text, current: parseYaml(path, text, configSchema) });
  if (found.length > 0)
    return { name: 'configuration', status: 'warning', detail: found.join(' ') };
  return { name: 'configuration', status: 'ok', detail: path };
}

function tasksCheck(places: Places): Check {
  const path = tasksPath(places);
  const { tasks } = parseYaml(path, readYamlText(path), tasksFileSchema);
  return { name: 'tasks', status: 'ok', detail: `${tasks.length} in ${path}` };
}

/** Runs every check, whatever the others find. It starts nothing that stays. */
export async function examineInstallation(places: Places): Promise<Findings> {
  const findings: Findings = { electron: undefined, sandbox: undefined, places, checks: [] };
  const examine = async (name: string, check: () => Check | Promise<Check[]>): Promise<void> => {
    try {
      findings.checks.push(...[await check()].flat());
    } catch (error) {
      findings.checks.push({ name, status: 'error', detail: messageOf(error) });
    }
  };
  await examine('Electron', () => {
    findings.electron = findElectron();
    return { name: 'Electron', status: 'ok', detail: findings.electron };
  });
  await examine('window', windowChecks);
  await examine('bash', bashChecks);
  await examine('configuration', () => configurationCheck(places));
  await examine('tasks', () => tasksCheck(places));
  await examine('storage', () => storageCheck(places));
  await examine('confinement', async () => {
    const { health, checks } = await probeSandbox(places);
    findings.sandbox = health;
    return [...confinementChecks(health), ...checks];
  });
  await examine('secrets', async () => [await secretsCheck(places)]);
  await examine('clients', clientChecks);
  return findings;
}
