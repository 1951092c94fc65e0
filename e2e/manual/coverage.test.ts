import { toolCatalog } from '@shared/tools/catalog';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../electron/cli/program';
import { createProgram } from '../../electron/cli/run-program';
import { configSchema } from '../../electron/supervisor/base/config/schema';
import { parseYaml } from '../../electron/supervisor/base/config/yaml-file';
import { tasksFileSchema } from '../../electron/supervisor/features/tasks/settings';
import { PAGES, readPage } from './pages';

/** The names that do not begin a span of code on the page. */
function missingFrom(page: string, names: string[]) {
  const text = readPage(page);
  return names.filter((name) => !new RegExp(`\`${name}[\`. ]`).test(text));
}

function flagsOf(command: Command): (string | undefined)[] {
  return [...command.options.map(({ long }) => long), ...command.commands.flatMap(flagsOf)];
}

test('every command, tool and configuration key is on its page', () => {
  const program = createProgram(COMMANDS);
  const commands = program.createHelp().visibleCommands(program);
  const names = commands.map((command) => command.name());
  expect(missingFrom('docs/cli.md', names)).toEqual(['help']);
  expect(missingFrom('docs/tools.md', Object.keys(toolCatalog))).toEqual([]);
  expect(missingFrom('docs/configuration.md', Object.keys(configSchema.shape))).toEqual([]);
});

test('the example command lines use commands and flags that exist', () => {
  const { commands } = createProgram(COMMANDS);
  const examples = PAGES.flatMap((page) => readPage(page).match(/^watchdeck [a-z].*/gm) ?? []);
  const wrong = examples.filter((example) => {
    const [ownWords] = example.replace(/'[^']*'/g, '').split(/ -- | #/);
    const command = commands.find((candidate) => candidate.name() === ownWords.split(' ')[1]);
    const flags = ownWords.match(/--[a-z-]+/g) ?? [];
    return !command || flags.some((flag) => !flagsOf(command).includes(flag));
  });
  expect(examples).not.toEqual([]);
  expect(wrong).toEqual([]);
});

test('the YAML examples are valid files', () => {
  const examples = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => ({ page, text })),
  );
  expect(examples).not.toEqual([]);
  for (const { page, text } of examples) {
    const schema = page === 'docs/tasks.md' ? tasksFileSchema : configSchema;
    expect(() => parseYaml(page, text, schema)).not.toThrow();
  }
});
