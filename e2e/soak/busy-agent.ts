import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentClient } from '../../electron/gateway/agent-client';
import type { Agent, Result } from '../testing/agent';
import type { Deck } from '../testing/deck';

export const LIVE_PER_SESSION = 10;
const NOTES = 'As the user wrote them.\n';

/** It forks no `sleep`: ten times the sessions for ten times as long is a hundredfold of those. */
const TICKING = 'exec 3<> <(:); until read -t 5 -u 3; do echo tick; done';

/** One session's agent. It notes all that it asks and hears, and checks that against the record. */
export class BusyAgent {
  private readonly tokens: string[] = [];
  private readonly held: string[] = [];
  private readonly yielded: string[] = [];
  private readonly heard: { id: number; kind: string; execution_id?: string }[] = [];
  private undos = 0;

  private constructor(
    private readonly deck: Deck,
    readonly session: string,
    private readonly workspace: string,
    private agent: Agent,
  ) {}

  static async start(deck: Deck, name: string): Promise<BusyAgent> {
    const workspace = join(deck.workspace, name);
    mkdirSync(workspace);
    writeFileSync(join(workspace, 'notes'), NOTES);
    const session = await deck.session({ workspace });
    return new BusyAgent(deck, session, workspace, await deck.agent({ session }));
  }

  /** Starts the executions that stay live throughout: pipes, terminals, monitors and a job. */
  async holdLiveWork(): Promise<void> {
    const monitor = { description: 'quiet', timeout_ms: 3_600_000 };
    const calls: [string, object][] = [
      ...Array(4).fill(['Bash', { command: TICKING, yield_time_ms: 250 }]),
      ...Array(2).fill(['Bash', { command: 'cat', tty: true, yield_time_ms: 250 }]),
      ...Array(3).fill(['Monitor', { command: `${TICKING} >&2`, ...monitor }]),
      ['shell', { action: 'run', input: { command: TICKING, async: true, reminder: 86_400 } }],
    ];
    for (const [tool, input] of calls) this.held.push((await this.call(tool, input)).execution_id);
  }

  /** Runs one short command, of a kind that changes from one to the next. */
  async work(): Promise<void> {
    const turn = this.tokens.length;
    const token = `${this.session}-${turn}`;
    this.tokens.push(token);
    const command = `echo ${token} | tee -a ran`;
    const patient = { yield_time_ms: 30_000 };
    if (turn % 40 === 7) {
      const slow = {
        command: `until [ -e ${token} ]; do sleep .1; done; ${command}`,
        yield_time_ms: 250,
      };
      const { execution_id } = await this.call('Bash', slow);
      this.yielded.push(execution_id);
      writeFileSync(join(this.workspace, token), '');
    } else if (turn % 10 === 3) {
      const result = await this.call('shell', { action: 'run', input: { command, timeout: 120 } });
      assert.equal(result.stdout, `${token}\n`);
    } else {
      const result = await this.call('Bash', { command, tty: turn % 10 === 5, ...patient });
      assert.equal(result.output, `${token}\n`);
    }
  }

  /** One turn in which the client's own tool edits a file, and the operator takes that back. */
  async editAndUndo(): Promise<void> {
    const { deck, workspace, session: session_id } = this;
    const path = join(workspace, 'notes');
    const call_id = `edit-${this.undos}`;
    const hook = await AgentClient.attach(deck.places, { session_id, workspace });
    await hook.request('agent.report', { report: { kind: 'prompt', text: 'Edit the notes.' } });
    const call = { call_id, tool: 'Write', use: { kind: 'edit' as const, paths: [path] } };
    assert.equal((await hook.request('agent.beforeTool', { call })).verdict, 'pass');
    writeFileSync(path, `${call_id}\n`);
    await hook.request('agent.report', { report: { kind: 'tool_end', call_id } });
    await hook.request('agent.report', { report: { kind: 'turn_end' } });
    hook.channel.close();

    const [{ action }] = await deck.call('changes.of_path', { path, limit: 1 });
    assert.equal(action.kind, 'edit');
    // Its live commands could have written the file as well.
    const request = { id: action.id, paths: [path], include_doubtful: true };
    const { fingerprint } = await deck.call('changes.plan_undo', request);
    await deck.call('changes.undo', { ...request, fingerprint });
    assert.equal(readFileSync(path, 'utf8'), NOTES);
    this.undos += 1;
  }

  async restartBridge(): Promise<void> {
    await this.agent.close();
    this.agent = await this.deck.agent({ session: this.session });
    await this.call('ListExecutions', {});
  }

  /** Stops its live work, and checks that nothing was lost or doubled. Counts what ran. */
  async finish(): Promise<number> {
    for (const execution_id of this.held) {
      assert.equal((await this.call('StopExecution', { execution_id })).ending, 'stopped');
    }
    // The notice of an undo names no execution.
    const expected = [...this.yielded, ...this.held, ...Array(this.undos).fill(undefined)];
    while (this.heard.length < expected.length) {
      const before = this.heard.length;
      await this.call('ListExecutions', {});
      if (this.heard.length === before) await this.call('Wait', { timeout_ms: 30_000 });
      assert.notEqual(this.heard.length, before, 'A notice never came.');
    }
    await this.call('ListExecutions', {});
    assert.deepEqual(this.heard.map((notice) => notice.execution_id).sort(), expected.sort());

    const ran = readFileSync(join(this.workspace, 'ran'), 'utf8').trim().split('\n');
    assert.deepEqual(ran.sort(), this.tokens.toSorted());
    const executions = await this.deck.history(this.session);
    assert.equal(executions.filter(({ exit_code }) => exit_code === 0).length, this.tokens.length);
    assert.equal(executions.length, this.tokens.length + this.held.length);
    await this.agent.close();
    await this.deck.call('sessions.close', { session_id: this.session });
    return ran.length;
  }

  private async call(tool: string, input: object): Promise<Result> {
    const result = await this.agent.call(tool, input);
    assert.equal(result.isError, false, result.text);
    this.heard.push(...result.notices);
    return result;
  }
}
