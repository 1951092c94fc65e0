import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../testing/scratch';
import { Alerts } from '../runtime/alerts';
import { ineffectiveSettings, watchIneffectiveSettings } from './ineffective-settings';
import { configSchema } from './schema';
import { WatchedFile } from './watched-file';

const CLEAN = 'tier: read-only\nmax_running: 3\n';

function open(content: string | Buffer) {
  const scratch = createScratch();
  const path = join(scratch.root, 'config.yml');
  writeFileSync(path, content);
  const alerts = new Alerts();
  const file = new WatchedFile(path, configSchema, alerts);
  onTestFinished(() => {
    file.dispose();
    scratch.remove();
  });
  return { file, alerts, path };
}

test.each([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['comments', `# Mine\n${CLEAN.replace('\n', ' # strict\n')}`],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['a number in quotes', CLEAN.replace('3', '"3"')],
  ['capitals', CLEAN.replace('read-only', 'Read-Only')],
  ['a key with no value', `${CLEAN}secret_names:\n  # - NAME\n`],
])('a file with %s reads as a clean one', (_name, content) => {
  expect(open(content).file).toMatchObject({ trusted: true, current: open(CLEAN).file.current });
});

test.each([
  ['20 GiB', 20 * 1024 ** 3],
  ['1.5gb', 1_500_000_000],
  ['"4096"', 4096],
])('a size of %s is %i bytes', (size, bytes) => {
  expect(open(`output_quota_bytes: ${size}`).file.current.output_quota_bytes).toBe(bytes);
});

test.each(['', '# nothing yet\n', '---\n'])('%j gives the defaults', (content) => {
  expect(open(content).file).toMatchObject({ trusted: true, current: { mode: 'edits' } });
});

test.each([
  ['mode: ask\ntier: readonly\n', /line 2: tier: .*read-only/],
  ['mode: ask\n\nmax_runing: 3\n', /line 3: .*max_runing/],
  ['limits:\n  processes: many\n', /line 2: limits.processes: .*number/],
  ['# Pasted\n```yaml\nmode: ask\n```\n', /line 2: .*Markdown fence/],
  ['\noutput_limit_bytes: 1,5 GB\n', /line 2: .*a size such as/],
  [Buffer.from('rules:\n  deny: [cat café]\n', 'latin1'), /line 2: .*not UTF-8/],
  ['mode: ask\nmode: edits\n', /line 2: .*unique/],
  ['limits:\n\tprocesses: 3\n', /line 2: Tabs/],
])('%j is refused with its line and cause', (content, cause) => {
  expect(open(content).file).toMatchObject({
    trusted: false,
    problem: expect.stringMatching(cause),
  });
});

test('the last good version stays in force until the file is mended', async () => {
  const { file, alerts, path } = open(CLEAN);
  writeFileSync(path, 'tier: [');
  await expect.poll(() => alerts.list()).toMatchObject([{ severity: 'error' }]);
  expect(file).toMatchObject({ trusted: true, current: { tier: 'read-only' } });
  writeFileSync(path, 'mode: ask');
  await expect.poll(() => file.current.mode).toBe('ask');
  expect(alerts.list()).toEqual([]);
});

test('a link whose target is moved away raises an alert, and its rules stay in force', async () => {
  const { file, alerts, path } = open(CLEAN);
  renameSync(path, `${path}.real`);
  symlinkSync(`${path}.real`, path);
  renameSync(`${path}.real`, `${path}.moved`);
  await expect.poll(() => alerts.list()[0]?.text).toMatch(/is a link to .*missing.*last good/);
  expect(file.current.tier).toBe('read-only');
  renameSync(`${path}.moved`, `${path}.real`);
  await expect.poll(() => alerts.list()).toEqual([]);
});

test.each(['$KEYS/secrets', '~ann/secrets', '!a.pem', ' '])(
  'the protected path %j is reported with its line, and the rest of the file holds',
  (entry) => {
    const text = `tier: read-only\nprotected_paths:\n  unreadable:\n    - .env\n    - '${entry}'\n`;
    const { file, alerts, path } = open(text);
    watchIneffectiveSettings(file, alerts);
    expect(file).toMatchObject({ trusted: true, current: { tier: 'read-only' } });
    expect(alerts.list()).toMatchObject([{ text: expect.stringContaining(`line 5: "${entry}"`) }]);
    writeFileSync(path, 'tier: read-only\n');
    file.reload();
    expect(alerts.list()).toEqual([]);
  },
);

test('a protected path can start with the variable for the home folder', () => {
  const { file } = open('protected_paths:\n  unreadable:\n    - $HOME/a\n    - $' + '{HOME}/b\n');
  expect(file.current.protected_paths.unreadable).toEqual(['~/a', '~/b']);
  expect(ineffectiveSettings(file)).toEqual([]);
});

test('settings that need Linux, or overlays, are reported where they have neither', () => {
  const { file } = open('limits: {memory_mb: 64}\ncaches: {folders: [~/.opam]}\n');
  expect(ineffectiveSettings(file, 'linux')).toEqual([]);
  expect(ineffectiveSettings(file, 'darwin').join()).toMatch(/line 1: limits.*line 2: caches/);
  const without = open('caches: {folders: [~/.opam], overlays: false}\n');
  expect(ineffectiveSettings(without.file, 'linux')).toHaveLength(1);
});
