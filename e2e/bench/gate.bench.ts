import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Deck, WATCHDECK } from '../testing/deck';
import { confinedTrue, trueWithNoSpare } from './confined-true';
import type { Figure } from './figure';
import { interleave, timed } from './statistics';
import { furnishHome, furnishWorkspace } from './used-world';

const ROUNDS = 150;

interface Hooked {
  mcpName: string;
  hookTool: string;
  edit(path: string): object;
}

const CLAUDE: Hooked = {
  mcpName: 'claude-code',
  hookTool: 'claude_hook',
  edit: (file_path) => ({
    tool_name: 'Edit',
    tool_input: JSON.stringify({ file_path, old_string: 'one', new_string: 'two' }),
  }),
};

const CODEX: Hooked = {
  mcpName: 'codex-mcp-client',
  hookTool: 'codex_hook',
  edit: (path) => ({
    headless: true,
    tool_name: 'apply_patch',
    tool_input: {
      command: `*** Begin Patch\n*** Update File: ${path}\n@@\n-one\n+two\n*** End Patch`,
    },
  }),
};

/** Makes the calls of a client's hooks to a real bridge, around an edit of one line in 200. */
async function hooksOf({ mcpName, hookTool, edit }: Hooked, deck: Deck) {
  const [command, ...args] = [...WATCHDECK, 'mcp'];
  const client = new Client({ name: mcpName, version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command, args, cwd: deck.workspace, env: deck.env }),
  );
  const path = join(deck.workspace, `${mcpName}.txt`);
  let round = 0;
  const hook = (hook_event_name: string) =>
    timed(async () => {
      const event = {
        hook_event_name,
        session_id: 'talk',
        tool_use_id: `call-${round}`,
        ...edit(path),
      };
      const { content } = await client.callTool({
        name: hookTool,
        arguments: event,
        _meta: { threadId: 'talk' },
      });
      if (content[0].text !== '{}') throw new Error(content[0].text);
    });
  /** Gives the time of the gate, or of the report that follows the edit. */
  async function time(part: 'gate' | 'report'): Promise<number> {
    round += 1;
    const gate = await hook('PreToolUse');
    writeFileSync(path, `${'a line of the file\n'.repeat(199)}${round}\n`);
    const report = await hook('PostToolUse');
    return { gate, report }[part];
  }
  return { time, close: () => client.close() };
}

export async function run(): Promise<Figure[]> {
  const deck = new Deck();
  furnishHome(deck.scratch);
  furnishWorkspace(deck.scratch, deck.workspace);
  await deck.serve();
  const [claude, codex] = [await hooksOf(CLAUDE, deck), await hooksOf(CODEX, deck)];
  try {
    const agent = await deck.agent();
    const other = await deck.agent();
    const ms = await interleave(
      {
        confined: () => confinedTrue(agent),
        anew: () => trueWithNoSpare(other),
        least: () => timed(() => agent.call('ListExecutions', {})),
        claude: () => claude.time('gate'),
        codex: () => codex.time('gate'),
        report: () => claude.time('report'),
      },
      { rounds: ROUNDS, warmUp: 20 },
    );
    const slower = Math.max(ms.claude, ms.codex);
    return [
      { name: 'a confined true', value: ms.confined, unit: 'ms' },
      { name: 'a confined true, with no spare sandbox', value: ms.anew, unit: 'ms' },
      { name: 'the least call that reaches the supervisor', value: ms.least, unit: 'ms' },
      { name: "the gate before Claude Code's Edit", value: ms.claude, unit: 'ms' },
      { name: "the gate before Codex's apply_patch", value: ms.codex, unit: 'ms' },
      { name: 'the record of an edit, after it', value: ms.report, unit: 'ms' },
      {
        name: 'the slower gate / a confined true',
        value: slower / ms.confined,
        unit: 'x',
        atMost: 0.25,
      },
      { name: 'the same, with no spare', value: slower / ms.anew, unit: 'x', atMost: 0.25 },
    ];
  } finally {
    await Promise.all([claude.close(), codex.close()]);
    await deck.dispose();
  }
}
