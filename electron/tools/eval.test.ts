import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_EXPRESSION_BYTES } from '@shared/tools/eval-tool';
import { describe, expect, it } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { waitFor } from '../supervisor/testing/wait-for';
import { Rig, type RigOptions } from './testing/rig';

async function setUp(mode: 'live' | 'batch', options: RigOptions = {}) {
  const config = mode === 'live' ? 'mode: full-access' : undefined;
  const rig = await Rig.start({ config, ...options });
  const run = (expression: string, input = {}) => rig.call('Eval', { expression, mode, ...input });
  return { rig, run };
}

const hasPrinted = (rig: Rig) =>
  waitFor(() => rig.supervisor.executions.allLive().find(({ record }) => record.output_bytes > 0));

describe.each(['batch', 'live'] as const)('JavaScript in %s mode', (mode) => {
  it('awaits one expression, and keeps value, output and diagnostics apart', async () => {
    const { rig, run } = await setUp(mode);
    writeFileSync(join(rig.scratch.workspace, 'six.mjs'), 'export default 6');
    const result = await run(`(
      process.stdout.write('said'), console.error('warned'),
      import('./six.mjs').then((six) => ({ product: six.default * 7, f: require('path').join }))
    ); // done`);
    expect(result).toMatchObject({
      value: '{"product":42,"f":#<function join>}',
      output: 'said',
      diagnostics: 'warned\n',
      exit_code: 0,
      notices: [],
    });
    const spool = rig.supervisor.output.rawPath(await rig.finished(result.execution_id));
    expect(readFileSync(spool, 'utf8')).toBe(
      `said\n[diagnostics]\nwarned\n[value]\n${result.value}\n`,
    );
  });

  it('reports what it throws as its own failure', async () => {
    const { run } = await setUp(mode);
    const result = await run('(console.log("before"), missing.name)');
    expect(result).toMatchObject({ outcome: 'failure', output: 'before\n', isError: false });
    expect(result.thrown).toMatch(/^ReferenceError: missing is not defined\n.*\[eval\]:1/);
    expect(result.value).toBeUndefined();
  });

  it('gives the causes of an error, and says where there is no value', async () => {
    const { run } = await setUp(mode);
    const failing = 'Promise.reject(new Error("a", { cause: new Error("b", { cause: 3 }) }))';
    expect((await run(failing)).thrown).toMatch(/^Error: a\n.*Caused by: Error: b\n.*by: 3$/s);
    expect((await run('process.exit(0)')).text).toContain('It gave no value.');
  });

  it('is ended at its deadline, and not before', async () => {
    const clock = new ManualClock();
    const { rig, run } = await setUp(mode, { clock });
    const looping = run('(() => { console.log("in"); for (;;); })()');
    const live = await hasPrinted(rig);
    clock.advance(29_999);
    expect(live.record.state).toBe('running');
    clock.advance(1);
    expect(await looping).toMatchObject({ ending: 'timed_out', output: 'in\n' });
    expect((await run('1 + 1')).value).toBe('2');
  });

  it('is stopped at the output limit where it prints without end', async () => {
    const config = '{mode: full-access, output_limit_bytes: 20000000}';
    const { run } = await setUp(mode, { config, clock: new ManualClock() });
    const result = await run(`(() => { for (;;) console.log('x'.repeat(100000)); })()`);
    expect(result.ending).toBe('output_limit');
  });

  it('passes no Electron variable on, and fits a vast value in a result', async () => {
    const { run } = await setUp(mode);
    const spawned = await run(`require('child_process').execSync('env').includes('ELECTRON_')`);
    expect(spawned.value).toBe('false');
    const vast = await run(`(console.log('o'.repeat(1e6)), console.error('e'), '🐢'.repeat(1e6))`);
    expect(Buffer.byteLength(vast.text)).toBeLessThan(40_000);
    expect(vast.value).toMatch(/^"🐢.*bytes omitted.*#<cut>$/s);
    expect(vast.diagnostics).toBe('e\n');
  });
});

describe('batch JavaScript', () => {
  it('is confined, fresh each time, and takes grants', async () => {
    const { rig, run } = await setUp('batch');
    const target = join(rig.scratch.home, 'note');
    writeFileSync(target, 'old');
    const write = `(x = 1, require('fs').writeFileSync(${JSON.stringify(target)}, 'new'))`;
    expect(await run(write)).toMatchObject({ thrown: expect.stringContaining('EROFS') });
    expect((await run('[typeof x, typeof app, process.cwd()]')).value).toBe(
      JSON.stringify(['undefined', 'undefined', rig.scratch.workspace]),
    );
    const granted = run(write, {
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { file_system: { write: [target] } },
      justification: 'A test.',
    });
    await rig.operator('approvals.approve', { id: (await rig.nextCard()).id });
    expect(await granted).toMatchObject({ exit_code: 0, sandbox: { enforcement: 'full' } });
    expect(readFileSync(target, 'utf8')).toBe('new');
  });

  it('refuses anything but one expression of up to 64 KiB, and runs none of it', async () => {
    const { rig, run } = await setUp('batch');
    const longest = `'${'x'.repeat(MAX_EXPRESSION_BYTES - 9)}'.length`;
    expect((await run(longest)).value).toBe(String(MAX_EXPRESSION_BYTES - 9));
    const touch = `require('fs').writeFileSync('ran', '')`;
    for (const wrong of [`${touch}; 2`, `${touch})); ((2`, 'const x = 1', '(', `${longest} `]) {
      expect((await run(wrong)).error.code).toBe('invalid_input');
    }
    expect(existsSync(join(rig.scratch.workspace, 'ran'))).toBe(false);
  });

  it('settles in its own call, under the configured deadline', async () => {
    const { rig, run } = await setUp('batch', { config: 'eval: {timeout_ms: 300}' });
    const { execution_id, ending } = await run('new Promise(() => {})');
    expect(ending).toBe('timed_out');
    expect((await rig.call('WriteStdin', { execution_id })).error.code).toBe('not_pollable');
  });
});

describe('live JavaScript', () => {
  it('needs a card each time, which shows the justification and that it is a bypass', async () => {
    const { rig, run } = await setUp('live', { config: '' });
    for (const answer of ['approvals.approve', 'approvals.deny'] as const) {
      const asked = run('6 * 7', { justification: 'To count.' });
      const card = await rig.nextCard();
      expect(card).toMatchObject({ kind: 'live_eval', justification: 'To count.' });
      expect(JSON.stringify(card.warnings)).toContain('bypass');
      await rig.operator(answer, { id: card.id });
      expect(await asked).toMatchObject(
        answer === 'approvals.deny'
          ? { ending: 'denied', isError: true }
          : { value: '42', sandbox: { enforcement: 'none' } },
      );
    }
    const escalated = { sandbox_permissions: 'require_escalated', justification: 'A test.' };
    expect((await run('1', escalated)).error.code).toBe('invalid_input');
  });

  it('mails its value where the card outlasts the call', async () => {
    const clock = new ManualClock();
    const { rig, run } = await setUp('live', { config: '', clock });
    const asked = run('6 * 7');
    const card = await rig.nextCard();
    clock.advance(45_000);
    expect((await asked).state).toBe('awaiting_approval');
    await rig.operator('approvals.approve', { id: card.id });
    expect((await rig.call('Wait')).notices[0].text).toContain('[value]\n42');
  });

  it('keeps variables through errors, takes turns, and says when they are gone', async () => {
    const { run } = await setUp('live');
    await run('(order = [], setTimeout(() => missing), Promise.reject(1), null.x)');
    await Promise.all([
      run('new Promise((done) => setTimeout(() => done(order.push(1)), 100))'),
      run('order.push(2)'),
    ]);
    expect((await run('order')).value).toBe('[1,2]');
    expect(await run('process.exit(3)')).toMatchObject({
      exit_code: 3,
      hints: [{ text: expect.stringContaining('variables are gone') }],
    });
    expect((await run('typeof order')).value).toBe('"undefined"');
  });

  it('has one helper a session, which ends with it and takes its children along', async () => {
    const { rig, run } = await setUp('live');
    const spawn = `require('child_process').spawn('sleep', ['600'], { detached: true }).pid`;
    const pids = JSON.parse((await run(`(mine = 1, [process.pid, ${spawn}])`)).value);
    const first = rig.sessionId;
    await rig.attach();
    expect((await run('typeof mine')).value).toBe('"undefined"');
    const living = () => pids.filter((pid: number) => existsSync(`/proc/${pid}`));
    expect(living()).toEqual(pids);
    await rig.operator('sessions.close', { session_id: first });
    expect(living()).toEqual([]);
  });

  it('is ended by the emergency brake, even between evaluations', async () => {
    const { rig, run } = await setUp('live');
    const { value: pid } = await run('(setInterval(() => {}, 1000), process.pid)');
    await rig.operator('executions.stopAll', {});
    expect(existsSync(`/proc/${pid}`)).toBe(false);
    expect((await run('1')).hints).toMatchObject([{ text: expect.stringContaining('were gone') }]);
  });

  it('reads through app, which has nothing that decides', async () => {
    const { rig, run } = await setUp('live');
    const { execution_id } = await rig.bash('echo hello');
    const read = await run(`[
      Object.keys(app), (await app.sessions())[0].id === app.session_id,
      (await app.executions({ limit: 2 })).map((execution) => execution.state),
      (await app.execution('${execution_id}')).command, await app.output('${execution_id}')]`);
    expect(JSON.parse(read.value)).toEqual([
      ['session_id', 'sessions', 'executions', 'execution', 'output', 'select'],
      ...[true, ['running', 'finished'], 'echo hello', 'hello\n'],
    ]);
    expect((await run(`app.execution('nothing')`)).thrown).toContain('no execution nothing');
  });

  it('restores the view that it changed, even after an error, unless told not to', async () => {
    const { rig, run } = await setUp('live');
    const actions: string[] = [];
    rig.supervisor.services.bus.subscribe(({ event }) => {
      if (event.type === 'view') actions.push(event.request.action);
    });
    await run('1');
    await run('(kept = 1, await app.select({}), await app.select({}), null.x)');
    expect(actions.splice(0)).toEqual(['save', 'select', 'select', 'restore']);
    expect((await run('(await app.select({}), kept)', { preserve_ui: false })).value).toBe('1');
    expect(actions).toEqual(['select']);
  });
});
