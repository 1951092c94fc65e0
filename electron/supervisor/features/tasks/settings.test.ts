import { expect, test } from 'vitest';
import { parseYaml } from '../../base/config/yaml-file';
import { createScratch } from '../../testing/scratch';
import { parseDuration } from './duration';
import { tasksFileSchema } from './settings';
import { tierOf } from './tier';

const read = (text: string) => parseYaml('tasks.yml', text, tasksFileSchema);
const TASK = 'tasks:\n  - name: a\n    workspace: /w\n    command: ls\n';

test.each([
  ['90s', 90],
  ['15 Min', 900],
  ['1h30m', 5400],
  ['1.5 hours', 5400],
  ['2d', 172_800],
])('%s is %i seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds * 1000);
});

test('values are read as the person meant them, whatever type YAML guesses', () => {
  const text =
    'tasks:\n- name: 2024.10\n  workspace: ~\n  command: true\n  enabled: No\n  sandbox: Read-Only\n  cron: ~\n  network: yes\n';
  expect(read(text).tasks).toEqual([
    {
      name: '2024.10',
      workspace: '~',
      command: 'true',
      enabled: false,
      sandbox: 'read-only',
      network: true,
    },
  ]);
});

test.each([
  [`${TASK}    sandbox: none\n`, /line 5: .*sandbox.*read-only/],
  [`${TASK}    every: 15\n`, /line 5: .*"15" is not a length of time/],
  [`${TASK}    every: 0s\n`, /line 5: .*between 1s/],
  [`${TASK}    cron: 61 * * * *\n`, /line 5: .*minute: 61/],
  [`${TASK}    cron: 0 0 30 2 *\n`, /line 5: .*never falls due/],
  [`${TASK}    cron: */5 * * * *\n`, /line 5: .*needs quotes/],
  [`${TASK}    cron: 0 9 * * *\n    every: 1h\n`, /line 5: .*not both/],
  [`${TASK}    timezone: Berlin\n`, /line 5: .*not a time zone/],
  [`${TASK}    message: hello\n`, /line 5: .*does not go with command/],
  [`${TASK}    comand: ls\n`, /line 5: .*comand/],
  [TASK.replace('ls', '! grep TODO notes'), /line 4: .*starts with ! needs quotes/],
  [`${TASK}    network: example.com\n`, /line 5: .*true, or a list of hosts/],
  [`${TASK}    network: [https://example.com]\n`, /line 5: .*no scheme or path$/],
  [TASK.replace('/w', 'src'), /line 3: .*full path/],
  [TASK.replace('command: ls', 'agent: claude'), /line 2: .*prompt: a task with agent needs it/],
  [TASK.replace('command: ls', 'every: 1h'), /line 2: .*needs an action/],
  [TASK + TASK.slice(7), /line 5: .*already a task called "a"/],
  ['\ntier_defaults:\n  *-audit: read-only\n', /line 3: .*needs quotes/],
])('%j is refused with its line and cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test('the tier is the field, else the first matching pattern, else workspace-write', (context) => {
  const { home, workspace, remove } = createScratch();
  context.onTestFinished(remove);
  const own = { 'deploy-*': 'danger-full-access', '*-audit': 'read-only' } as const;
  const tier = (name: string, fields = {}) =>
    tierOf({ name, workspace, ...fields }, own, home).tier;
  expect(tier('x-opensource-task')).toBe('read-only');
  expect(tier('x-opensource-task', { sandbox: 'workspace-write' })).toBe('workspace-write');
  expect(tier('deploy-audit')).toBe('danger-full-access');
  expect(tier('Weekly-Audit')).toBe('read-only');
  expect(tier('other')).toBe('workspace-write');
  expect(tier('other', { workspace: '~' })).toBe('read-only');
});
