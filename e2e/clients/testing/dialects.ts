import { randomUUID } from 'node:crypto';

/** What a client sent its model. */
export interface Prompt {
  /** The names of the advertised tools, each after its namespace where it has one. */
  tools: string[];
  /** All that came after the model's last move, as JSON. */
  news: string;
}

/** A model ends its turn with words, or calls a tool. */
export type Move = { say: string } | { tool: string; input: object | string };

/** One vendor's streaming API. */
export interface Dialect {
  path: RegExp;
  read(body: any): Prompt;
  events(move: Move): Record<string, any>[];
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

function after(items: any[], isModel: (item: any) => boolean): string {
  return JSON.stringify(items.slice(items.findLastIndex(isModel) + 1));
}

export const anthropicMessages: Dialect = {
  path: /^\/v1\/messages(\?|$)/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => tool.name),
    news: after(messages, (message) => message.role === 'assistant'),
  }),
  events(move) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta, stop_reason] =
      'say' in move
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: move.say }, 'end_turn']
        : [
            { type: 'tool_use', id: newId('toolu'), name: move.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
            'tool_use',
          ];
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model: 'scripted' };
    return [
      { type: 'message_start', message: { ...message, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ];
  },
};

function responsesToolNames(tool: any): string[] {
  // Codex offers some tools as functions of a JavaScript tool, under headings in its description.
  const nested = [...JSON.stringify(tool).matchAll(/### `(\w+)`/g)].map(([, name]) => name);
  if (tool.type !== 'namespace') return [tool.name ?? tool.type, ...nested];
  return [...tool.tools.map((member) => `${tool.name}.${member.name}`), ...nested];
}

function responsesItem(move: Move): object {
  if ('say' in move) {
    const content = [{ type: 'output_text', text: move.say }];
    return { type: 'message', id: newId('msg'), role: 'assistant', content };
  }
  const [name, namespace] = move.tool.split('.').reverse();
  if (typeof move.input === 'string') {
    return { type: 'custom_tool_call', call_id: newId('call'), namespace, name, input: move.input };
  }
  const call = { call_id: newId('call'), namespace, name, arguments: JSON.stringify(move.input) };
  return { type: 'function_call', ...call };
}

export const openAiResponses: Dialect = {
  path: /^\/v1\/responses$/,
  read({ tools = [], input }) {
    const offered = [...tools, ...input.flatMap((item) => item.tools ?? [])];
    const names = offered.flatMap(responsesToolNames);
    return {
      // Codex asks for a title in a thread that has its built-in tools, and no MCP server.
      tools: names.some((name) => name.startsWith('mcp__')) ? names : [],
      news: after(
        input,
        (item) => item.role === 'assistant' || /^(function|custom_tool)_call$/.test(item.type),
      ),
    };
  },
  events: (move) => [
    { type: 'response.output_item.done', item: responsesItem(move) },
    {
      type: 'response.completed',
      response: {
        id: newId('resp'),
        usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 },
      },
    },
  ],
};

export const geminiContent: Dialect = {
  path: /:streamGenerateContent/,
  read: ({ tools = [], contents }) => ({
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map((tool) => tool.name),
    news: after(contents, (content) => content.role === 'model'),
  }),
  events(move) {
    const part =
      'say' in move ? { text: move.say } : { functionCall: { name: move.tool, args: move.input } };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [
      {
        candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
        usageMetadata,
      },
    ];
  },
};
