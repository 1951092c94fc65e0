import { pathToFileURL } from 'node:url';
import { CLIENTS } from '@shared/clients';
import { z } from 'zod';
import { builtFile } from '../../supervisor/base/runtime/installation';
import { OpencodeTurns } from '../turns/opencode-turns';
import {
  CLIENT_TIMEOUT_MS,
  type ClientAdapter,
  type LaunchPlan,
  type LaunchRequest,
  SERVER_NAME,
} from './adapter';
import { readJsonInput } from './json-input';

/** opencode lays this over its configuration files. */
const CONFIG_VARIABLE = 'OPENCODE_CONFIG_CONTENT';

const table = z.record(z.string(), z.unknown());
const configSchema = z.looseObject({
  mcp: table.default({}),
  permission: z.union([table, z.string().transform((action) => ({ '*': action }))]).default({}),
  plugin: z.array(z.unknown()).default([]),
});

function plan({ args, env, bridge, bridgeEnv, hook }: LaunchRequest): LaunchPlan {
  const theirs = readJsonInput(CONFIG_VARIABLE, configSchema, () => env[CONFIG_VARIABLE] || '{}');
  const server = {
    type: 'local',
    command: bridge,
    environment: bridgeEnv,
    enabled: true,
    timeout: CLIENT_TIMEOUT_MS,
  };
  const plugin = [pathToFileURL(builtFile('opencode-plugin.cjs')).href, { hook }];
  const config = {
    ...theirs,
    mcp: { ...theirs.mcp, [SERVER_NAME]: server },
    permission: { ...theirs.permission, bash: 'deny', [`${SERVER_NAME}_*`]: 'allow' },
    plugin: [...theirs.plugin, plugin],
  };
  return { args, env: { [CONFIG_VARIABLE]: JSON.stringify(config) }, files: {} };
}

export const opencode: ClientAdapter<'opencode'> = {
  command: 'opencode',
  title: CLIENTS.opencode.title,
  mcpName: 'opencode',
  npmPackage: 'opencode-ai',
  testedVersion: '1.19.5',
  neededOptions: ['mcp', 'plugin'],
  plan,
  followTurns: (link) => new OpencodeTurns(link),
  headlessArgs: (prompt) => ['run', '--', prompt],
};
