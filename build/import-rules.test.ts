import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installationRoot } from '../electron/supervisor/base/runtime/installation';
import { createScratch } from '../electron/supervisor/testing/scratch';

const importing = (from: string, name = 'thing') =>
  `import { ${name} } from '${from}';\nexport const used = ${name};\n`;

const IMPORTS = 'lint/style/noRestrictedImports';
const NODE = 'lint/correctness/noNodejsModules';

const refused: [file: string, source: string, rule: string][] = [
  ['shared/a.ts', importing('node:fs'), NODE],
  ['shared/b.ts', importing('electron'), IMPORTS],
  ['shared/c.ts', importing('../electron/supervisor/x'), IMPORTS],
  ['shared/d.ts', 'export const title = document.title;\n', 'lint/style/noRestrictedGlobals'],
  [
    'shared/e.ts',
    'export function one() {\n  return 1;\n}\n',
    'lint/nursery/useExplicitReturnType',
  ],
  ['shared/f.ts', 'export const loose: any = 1;\n', 'lint/suspicious/noExplicitAny'],
  ['electron/supervisor/engine/sessions/a.ts', importing('electron'), IMPORTS],
  ['electron/supervisor/engine/sessions/b.ts', importing('../../tools/bash'), IMPORTS],
  ['electron/supervisor/engine/sessions/c.ts', importing('better-sqlite3'), IMPORTS],
  ['electron/supervisor/base/history/a.ts', importing('../../gateway/server'), IMPORTS],
  ['electron/supervisor/base/output/a.ts', importing('../../engine/sessions/x'), IMPORTS],
  ['electron/supervisor/base/history/b.ts', importing('../../features/jobs/x'), IMPORTS],
  ['electron/supervisor/engine/sandbox/linux/a.ts', importing('../../../features/jobs/x'), IMPORTS],
  ['electron/supervisor/features/jobs/a.ts', importing('../../supervisor'), IMPORTS],
  ['electron/tools/a.ts', importing('../gateway/server'), IMPORTS],
  ['electron/tools/b.ts', importing('../supervisor/supervisor'), IMPORTS],
  ['electron/tools/shell/a.ts', importing('../../supervisor/base/output/output-store'), IMPORTS],
  ['electron/gateway/handlers/a.ts', importing('../../supervisor/supervisor'), IMPORTS],
  ['electron/gateway/handlers/b.ts', importing('../../supervisor/base/history/database'), IMPORTS],
  ['electron/gateway/a.ts', importing('../cli/program'), IMPORTS],
  ['electron/cli/a.ts', importing('../main/tray'), IMPORTS],
  ['electron/cli/b.ts', importing('electron'), IMPORTS],
  ['electron/main/a.ts', importing('../../renderer/app/App'), IMPORTS],
  ['electron/main/b.ts', importing('electron', 'ipcMain'), IMPORTS],
  ['electron/preload/a.ts', importing('electron', 'ipcRenderer'), IMPORTS],
  ['renderer/app/a.ts', importing('../../electron/main/tray'), IMPORTS],
  ['renderer/app/b.ts', importing('node:fs'), NODE],
  ['renderer/features/inbox/a.ts', importing('../../app/App'), IMPORTS],
  ['renderer/features/inbox/b.ts', importing('../../../electron/main/tray'), IMPORTS],
  ['renderer/stores/a.ts', importing('../features/inbox/Inbox'), IMPORTS],
  ['renderer/ui/a.ts', importing('../stores/sessions'), IMPORTS],
];

const allowed: [file: string, source: string][] = [
  ['electron/supervisor/engine/sessions/ok.ts', importing('@shared/tools/bash')],
  ['electron/supervisor/base/history/ok.ts', importing('better-sqlite3')],
  ['electron/tools/ok.ts', importing('../supervisor/faces/agent-face')],
  ['electron/supervisor/engine/sandbox/ok.ts', importing('../../base/process/x')],
  ['electron/supervisor/features/jobs/ok.ts', importing('../../engine/executions/x')],
  ['electron/gateway/ok.ts', importing('../tools/bash')],
  ['electron/main/ok.ts', importing('electron', 'app')],
  ['electron/main/ipc.ts', importing('electron', 'ipcMain')],
  ['electron/preload/preload.entry.ts', importing('electron', 'ipcRenderer')],
  ['renderer/features/inbox/ok.ts', importing('../../stores/sessions')],
  ['renderer/features/transcript/ok.ts', importing('../inbox/show-card')],
  ['shared/ok.test.ts', importing('node:fs')],
  ['electron/supervisor/testing/ok.ts', importing('../../gateway/server')],
];

const scratch = createScratch();
let findings: { category: string; location: { path: string } }[];

beforeAll(() => {
  for (const name of ['biome.json', '.gitignore']) {
    copyFileSync(join(installationRoot, name), join(scratch.workspace, name));
  }
  for (const [file, source] of [...refused, ...allowed]) {
    mkdirSync(dirname(join(scratch.workspace, file)), { recursive: true });
    writeFileSync(join(scratch.workspace, file), source);
  }
  const biome = join(installationRoot, 'node_modules/.bin/biome');
  const { stdout } = spawnSync(biome, ['lint', '--reporter=json', '--max-diagnostics=none'], {
    cwd: scratch.workspace,
    encoding: 'utf8',
  });
  findings = JSON.parse(stdout).diagnostics;
});
afterAll(() => scratch.remove());

const rulesBrokenBy = (file: string) =>
  findings.filter(({ location }) => location.path === file).map(({ category }) => category);

test.each(refused)('the linter refuses %s: %j', (file, _source, rule) => {
  expect(rulesBrokenBy(file)).toEqual([rule]);
});

test.each(allowed)('the linter allows %s: %j', (file) => {
  expect(rulesBrokenBy(file)).toEqual([]);
});
