import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Execution } from '@shared/execution';
import { POLL_RETENTION_MS } from '@shared/limits';
import type { Session } from '@shared/session';
import { expect, onTestFinished, test } from 'vitest';
import { faultsOf } from '../../electron/supervisor/base/history/testing/inspection';
import { KILLS_PER_PHASE, seeded, survivors, until } from '../testing/kill-moments';
import { ShiftedDeck } from '../testing/shifted-deck';
import { SocketAgent } from '../testing/socket-agent';

const PHASES = ['spawn', 'output', 'settling', 'compression'] as const;
const KILLS = KILLS_PER_PHASE * PHASES.length;
type Phase = (typeof PHASES)[number];
/** How long after each phase is seen to begin the kill may come. */
const SPREAD_MS = { spawn: 25, output: 40, settling: 8, compression: 80 };
const LINES = 300_000;
const NUMBERS = Buffer.from(Array.from({ length: LINES }, (_, index) => `${index + 1}\n`).join(''));

/** Each leaves a mark as it starts and another before it exits, so that the truth is known. */
const SCRIPTS = {
  quick: { body: 'seq 3', bytes: 6, code: 0 },
  failing: { body: 'seq 2 >&2', bytes: 4, code: 3 },
  large: { body: `seq ${LINES}`, bytes: NUMBERS.length, code: 0 },
  endless: { body: `setsid sleep 600 & seq ${LINES}; sleep 600`, bytes: NUMBERS.length, code: 0 },
};
type Script = keyof typeof SCRIPTS;

class Trial {
  readonly deck = new ShiftedDeck();
  /** What any caller or the operator was told, by execution. */
  readonly told = new Map<string, { ending?: string; output_bytes: number }>();
  readonly counts: Record<string, number> = {};
  readonly calls: Promise<unknown>[] = [];
  supervisor: ChildProcess;
  private readonly verified = new Map<string, Execution>();
  private marks = 0;

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  async run(agent: SocketAgent, script: Script): Promise<void> {
    const mark = join(agent.session.workspace, `mark-${this.marks++}`);
    const { body, code } = SCRIPTS[script];
    const command = `echo began >>${mark}; ${body}; echo ended >>${mark}; exit ${code} # ${script}`;
    const result = await agent.bash(command).catch(() => undefined);
    if (result !== undefined) this.note(result as Execution);
  }

  note({ execution_id, ending, output_bytes }: Execution): void {
    const known = this.told.get(execution_id);
    const most = Math.max(output_bytes, known?.output_bytes ?? 0);
    this.told.set(execution_id, { ending: known?.ending ?? ending, output_bytes: most });
  }

  spoolFiles(): string[] {
    const folder = join(this.deck.places.state, 'spools');
    return existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  }

  /** Checks what a new supervisor says against what was told and what really happened. */
  async verify({ id: sessionId, workspace }: Session): Promise<void> {
    const executions = await this.deck.history(sessionId);
    const byId = new Map(executions.map((execution) => [execution.execution_id, execution]));
    for (const [id, { ending, output_bytes }] of this.told) {
      const execution = byId.get(id);
      expect(execution, `${id} was acknowledged`).toBeDefined();
      expect(execution.ending).toBe(ending ?? execution.ending);
      expect(execution.output_bytes).toBeGreaterThanOrEqual(output_bytes);
    }
    this.told.clear();
    const unexplained = new Set(readdirSync(workspace).map((name) => join(workspace, name)));
    for (const execution of executions) {
      unexplained.delete(this.verifyEnding(execution));
      await this.verifyOutput(execution);
      this.verified.set(execution.execution_id, execution);
    }
    expect([...unexplained], 'commands that ran with no record').toEqual([]);
    rmSync(workspace, { recursive: true });
    await this.deck.call('sessions.close', { session_id: sessionId });
  }

  /** After every later kill, and the compressions that those cut short. */
  async verifyAllAgain(): Promise<void> {
    for (const [execution_id, execution] of this.verified) {
      const now = (await this.deck.call('executions.get', { execution_id })).execution;
      // What a lost command changed is added to its record some time after the restart.
      const { changes, checkpoint } = now;
      expect(now).toEqual({ changes, checkpoint, ...execution });
      await this.verifyOutput(execution);
    }
  }

  private verifyEnding(execution: Execution): string {
    const { command, state, ending, exit_code, outcome, output_bytes } = execution;
    const [, mark, script] = /^echo began >>(\S+);.* # (\w+)$/.exec(command);
    const truth = existsSync(mark) ? readFileSync(mark, 'utf8') : '';
    expect(state).toBe('finished');
    expect(['', 'began\n', 'began\nended\n']).toContain(truth);
    if (ending === 'exited') {
      const { code, bytes } = SCRIPTS[script];
      expect([truth, exit_code, output_bytes]).toEqual(['began\nended\n', code, bytes]);
    } else if (ending === 'cancelled') {
      expect([truth, output_bytes]).toEqual(['', 0]);
    } else {
      expect([ending, outcome, exit_code]).toEqual(['lost', 'unknown', undefined]);
    }
    const stage =
      truth === '' ? 'before it began' : truth.includes('ended') ? 'after its end' : 'as it ran';
    this.count(ending === 'lost' ? `lost ${stage}` : ending);
    return mark;
  }

  private async verifyOutput({ execution_id, output_bytes }: Execution): Promise<void> {
    for (let offset = 0; offset < output_bytes; ) {
      const page = await this.deck.call('output.read', { execution_id, offset });
      const expected = NUMBERS.subarray(offset, page.next_offset);
      expect(Buffer.from(page.base64, 'base64').equals(expected), execution_id).toBe(true);
      offset = page.next_offset;
    }
  }
}

/** Sets work going, and resolves once the phase has begun. */
async function reach(phase: Phase, trial: Trial, agent: SocketAgent): Promise<void> {
  const { id, workspace } = agent.session;
  const spools = join(trial.deck.places.state, 'spools', id);
  const has = (isWanted: (name: string) => boolean) =>
    existsSync(spools) && readdirSync(spools).some(isWanted);
  const start = (...scripts: Script[]) =>
    Promise.all(scripts.map((script) => trial.run(agent, script)));

  if (phase === 'spawn') {
    await start('quick');
    trial.calls.push(start('quick', 'endless', 'failing', 'quick'));
  } else if (phase === 'output') {
    trial.calls.push(start('endless', 'large', 'large'));
    await until(() => has(() => true));
  } else if (phase === 'settling') {
    trial.calls.push(start('failing', 'quick', 'failing', 'quick'));
    await until(() =>
      readdirSync(workspace).some((mark) => readFileSync(join(workspace, mark)).includes('ended')),
    );
  } else {
    await start('large', 'quick', 'large');
    await trial.deck.stopSupervisor();
    trial.deck.aheadMs += 2 * POLL_RETENTION_MS;
    trial.supervisor = trial.deck.spawn(['serve']);
    await until(() => has((name) => name.includes('.gz')));
  }
}

test(
  `${KILLS} kills leave a sound database, every execution, no invented ending and no orphan`,
  async () => {
    const trial = new Trial();
    const { deck } = trial;
    onTestFinished(() => deck.dispose());
    trial.supervisor = await deck.serve();

    for (let round = 0; round < KILLS; round += 1) {
      const phase = PHASES[round % PHASES.length];
      const mode = seeded(round, 'mode') < 0.25 ? 'full-access' : 'edits';
      const agent = await SocketAgent.start(deck, `round-${round}`, { mode });
      (await deck.operator()).onEvents(({ events }) => {
        for (const event of events) {
          const isOurs =
            event.type === 'execution' && event.execution.session_id === agent.session.id;
          if (isOurs) trial.note(event.execution);
        }
      });
      await reach(phase, trial, agent);
      await sleep(seeded(round, 'delay') * SPREAD_MS[phase]);
      trial.supervisor.kill('SIGKILL');
      await Promise.all([once(trial.supervisor, 'close'), ...trial.calls.splice(0)]);

      const moment = `kill ${round}, during ${phase}`;
      await expect.poll(() => survivors(deck), { message: moment }).toEqual([]);
      expect(faultsOf(deck.places.state), moment).toEqual([]);
      if (trial.spoolFiles().some((name) => name.endsWith('.part')))
        trial.count('compression cut short');
      trial.supervisor = await deck.serve();
      await trial.verify(agent.session);
    }

    await deck.stopSupervisor();
    deck.aheadMs += 2 * POLL_RETENTION_MS;
    await deck.serve();
    await trial.verifyAllAgain();
    const leftovers = () => {
      const files = trial.spoolFiles();
      return files.filter((name) => name.endsWith('.part') || files.includes(`${name}.gz`));
    };
    await expect.poll(leftovers).toEqual([]);
    console.log(trial.counts);
  },
  KILLS * 20_000,
);
