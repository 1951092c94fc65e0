import { join } from 'node:path';
import { condaTool, npmTool } from '../../../build/testing/tools';

/** Each installs a real tool once, and gives the folder that holds its commands. */
export const PROGRAMS = {
  pnpm: async () => (await npmTool('pnpm', '10.18.0')).bin,
  corepack: async () => (await npmTool('corepack', '0.34.0')).bin,
  uv: () => condaTool('uv', '0.12.21'),
  poetry: () => condaTool('poetry', '2.5.1'),
  preCommit: () => condaTool('pre-commit', '4.7.0'),
  fnm: () => condaTool('fnm', '1.38.1'),
  go: () => condaTool('go-nocgo', '1.26.3'),
  rust: () => condaTool('rust', '1.96.0'),
  dotnet: async () => join(await condaTool('dotnet-sdk', '10.0.401'), '../lib/dotnet'),
  maven: () => condaTool('maven', '3.9.16'),
};
