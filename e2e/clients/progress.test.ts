import { expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../electron/supervisor/testing/wait-for';
import { asking } from '../testing/agent';
import { Deck } from '../testing/deck';

test('a call that waits on a card says so, and the tools that only read are marked', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const { client } = await deck.agent();
  const { tools } = await client.listTools();
  const readOnly = tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);
  expect(readOnly.sort()).toEqual([
    'Inspect',
    'ListExecutions',
    'ReadOutput',
    'SearchOutput',
    'Wait',
  ]);

  const heard: string[] = [];
  const call = client.callTool(
    { name: 'Bash', arguments: { command: 'true', ...asking({ network: true }) } },
    { onprogress: ({ message }) => heard.push(message) },
  );
  await waitFor(() => heard.length > 0);
  expect(heard[0]).toContain("Waiting for the operator's approval");
  await deck.cli(['approve', (await deck.nextCard()).id]);
  expect((await call).isError).toBe(false);
});
