import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { RESULT_META_KEY } from '@shared/api/agent-api';

/** A result's facts, with its text. */
export type Result = Record<string, any> & { text: string; isError: boolean };

const CALL_TIMEOUT_MS = 120_000;

/** The official MCP client, attached through a real `watchdeck mcp`. */
export class Agent {
  private constructor(
    readonly client: Client,
    readonly transport: StdioClientTransport,
  ) {}

  static async attach(argv: string[], options: { cwd: string; env: Record<string, string> }) {
    const [command, ...args] = argv;
    const transport = new StdioClientTransport({ command, args, ...options });
    const client = new Client({ name: 'test-agent', version: '1.0.0' });
    await client.connect(transport);
    return new Agent(client, transport);
  }

  async call(name: string, input: object = {}, signal?: AbortSignal): Promise<Result> {
    const options = { signal, timeout: CALL_TIMEOUT_MS };
    const result = await this.client.callTool({ name, arguments: { ...input } }, options);
    const facts = result._meta?.[RESULT_META_KEY] as object;
    return { ...facts, text: result.content[0].text, isError: result.isError === true };
  }

  /** Waits long enough for any short command on a loaded machine. */
  bash(command: string, input: object = {}): Promise<Result> {
    return this.call('Bash', { command, yield_time_ms: 30_000, ...input });
  }

  /** Starts a command and yields at once. */
  background(command: string, input: object = {}): Promise<Result> {
    return this.bash(command, { yield_time_ms: 250, ...input });
  }

  /** Polls until `isMet`, by default until it has finished. `output` is all since `first`, inclusive. */
  async pollUntil(first: Result, isMet = (seen: Result) => seen.state === 'finished') {
    let seen = first;
    while (!isMet(seen)) {
      if (seen.state === 'finished' || seen.isError)
        throw new Error(`It ended first: ${seen.text}`);
      const { execution_id } = first;
      const next = await this.call('WriteStdin', { execution_id, yield_time_ms: 250 });
      seen = { ...next, output: seen.output + next.output };
    }
    return seen;
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

/** The permission fields that ask for these grants. */
export function asking(additional_permissions: object) {
  const sandbox_permissions = 'with_additional_permissions';
  return { sandbox_permissions, additional_permissions, justification: 'The test needs it.' };
}
