import { SERVER_INSTRUCTIONS } from '@shared/tools/instructions';
import { expect, test } from 'vitest';
import { listTools } from './tool-list';

/** Claude Code cuts at about 4,096 characters, and its earlier versions at half that. */
const MAX_TEXT_CHARS = 2048;
/** Every request to the model carries all of them. */
const MAX_TOTAL_CHARS = 14_000;

test.for(listTools())('$name fits what every client passes on', (tool) => {
  expect(tool.description.length).toBeLessThanOrEqual(MAX_TEXT_CHARS);
  expect(`mcp__watchdeck__${tool.name}`).toMatch(/^\w{1,64}$/);
  // Model vendors refuse a schema that is no plain object at its top, and some refuse references.
  expect(tool.inputSchema.type).toBe('object');
  expect(Object.keys(tool.inputSchema).filter((key) => key.endsWith('Of'))).toEqual([]);
  expect(JSON.stringify(tool.inputSchema)).not.toContain('"$ref"');
});

test('the instructions fit too, and the whole stays small', () => {
  expect(SERVER_INSTRUCTIONS.length).toBeLessThanOrEqual(MAX_TEXT_CHARS);
  expect(JSON.stringify(listTools()).length).toBeLessThanOrEqual(MAX_TOTAL_CHARS);
});
