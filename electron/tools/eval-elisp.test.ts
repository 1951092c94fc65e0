import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ManualClock } from '../supervisor/testing/manual-clock';
import { createScratch } from '../supervisor/testing/scratch';
import { waitFor } from '../supervisor/testing/wait-for';
import { Rig, type RigOptions } from './testing/rig';

/** An Emacs server of the test's own. Gives the path of its socket. */
async function startServer(): Promise<string> {
  const scratch = createScratch();
  mkdirSync(join(scratch.root, 'emacs'), { mode: 0o700 });
  const socket = join(scratch.root, 'emacs', 'server');
  const emacs = spawn('emacs', ['-Q', `--fg-daemon=${socket}`], {
    env: scratch.env,
    stdio: 'ignore',
  });
  const exited = once(emacs, 'exit');
  onTestFinished(async () => {
    emacs.kill('SIGKILL');
    await exited;
    scratch.remove();
  });
  await waitFor(() => existsSync(socket));
  return socket;
}

async function setUp(mode: 'live' | 'batch', options: RigOptions = {}) {
  const isServed = mode === 'live' && options.config === undefined;
  const server = isServed ? await startServer() : undefined;
  const config = server && `{mode: full-access, eval: {emacs: {server: ${server}}}}`;
  const rig = await Rig.start({ config, ...options });
  const run = (expression: string, input = {}) =>
    rig.call('Eval', { expression, mode, language: 'elisp', ...input });
  return { rig, run };
}

describe.each(['batch', 'live'] as const)('Emacs Lisp in %s mode', (mode) => {
  it('gives values, output and messages apart, and reads one form', async () => {
    const { run } = await setUp(mode);
    const loaded = await run("(progn (require 'ring) (ring-empty-p (make-ring 2)))");
    expect(loaded).toMatchObject({ value: 't', exit_code: 0, output: '' });

    const spoken = await run(`(let ((word "a \\"b\\" é🐢"))
      (princ word) (prin1 'c) (message "aside") (list word (current-buffer))) ; done`);
    expect(spoken.value).toMatch(/^\("a \\"b\\" é🐢" #<buffer .*>\)$/);
    expect(spoken.output).toBe('a "b" é🐢c');
    expect(spoken.diagnostics.trim()).toBe('aside');

    expect(await run('(progn (princ "before") (car 1))')).toMatchObject({
      thrown: 'wrong-type-argument: Wrong type argument: listp, 1',
      output: 'before',
      exit_code: 1,
      isError: false,
    });
    for (const more of ['2', '(open', ')', '; aside\n2']) {
      const refused = await run(`(princ "ran") ${more}`);
      expect(refused).toMatchObject({ thrown: expect.stringContaining('one form'), output: '' });
    }
    expect((await run('(make-string 20000 ?x)')).value).toBe(`"${'x'.repeat(20_000)}"`);
    expect((await run("(list (boundp 'source) (boundp 'line) (boundp 'report))")).value).toBe(
      '(nil nil nil)',
    );
  });

  it('names the missing program where there is no Emacs', async () => {
    const config = 'eval: {emacs: {program: no-emacs, client: no-emacs}}';
    const { error } = await (await setUp(mode, { config })).run('1');
    expect(error).toMatchObject({
      code: 'emacs_missing',
      message: expect.stringMatching(/no-emacs/),
    });
  });
});

describe('batch Emacs Lisp', () => {
  it('runs confined in the workspace, with the configured load path', async () => {
    const { rig, run } = await setUp('batch', { config: 'eval: {emacs: {load_path: [lisp]}}' });
    const { workspace, home } = rig.scratch;
    mkdirSync(join(workspace, 'lisp'));
    writeFileSync(join(workspace, 'lisp', 'own.el'), "(defvar own 7) (provide 'own)");
    const loaded = await run("(progn (require 'own) (list own default-directory))");
    expect(loaded.value).toBe(`(7 "${workspace}/")`);
    expect((await run(`(write-region "" nil "${home}/x")`)).thrown).toContain('Read-only');
  });
});

describe('live Emacs Lisp', () => {
  it('restores the window configuration and nothing else, unless told not to', async () => {
    const { run } = await setUp('live');
    const split = '(progn (setq kept 1) (split-window) (length (window-list)))';
    expect((await run(split)).value).toBe('2');
    expect((await run('(list kept (length (window-list)))')).value).toBe('(1 1)');
    await run(split, { preserve_ui: false });
    expect((await run('(length (window-list))')).value).toBe('2');
  });

  it.for([
    '(while t)',
    '(sleep-for 600)',
    '(call-process "sleep" nil nil nil "600")',
    '(while t (condition-case nil (while t) (quit)))',
  ])('frees Emacs from %s at the deadline', async (endless) => {
    const clock = new ManualClock();
    const { rig, run } = await setUp('live', { clock });
    const [begun, unwound] = ['begun', 'unwound'].map((name) => join(rig.scratch.root, name));
    const busy = run(`(unwind-protect
      (progn (split-window) (write-region "" nil "${begun}") ${endless})
      (write-region "" nil "${unwound}"))`);
    await waitFor(() => existsSync(begun));
    // Emacs can begin before the supervisor hears of the start, and sets the deadline.
    await waitFor(() => rig.supervisor.executions.allLive()[0]?.record.expires_at);
    clock.advance(30_000);
    expect(await busy).toMatchObject({ ending: 'timed_out', hints: [{ kind: 'eval_state' }] });
    await waitFor(() => existsSync(unwound));
    const state = '(list (length (window-list)) debug-on-quit (recursion-depth))';
    expect((await run(state)).value).toBe('(1 nil 0)');
  });

  it('never runs a form that was stopped while Emacs was busy', async () => {
    const { rig, run } = await setUp('live');
    const begun = join(rig.scratch.root, 'begun');
    const busy = run(`(progn (write-region "" nil "${begun}") (while t))`);
    await waitFor(() => existsSync(begun));
    const behind = run('(setq late t)');
    await waitFor(() => rig.supervisor.executions.allLive()[1]?.record.started_at);
    for (const { record } of rig.supervisor.executions.allLive().toReversed()) {
      await rig.call('StopExecution', { execution_id: record.execution_id });
    }
    expect(await behind).toMatchObject({ ending: 'stopped', hints: [] });
    expect(await busy).toMatchObject({ ending: 'stopped', hints: [{ kind: 'eval_state' }] });
    expect((await run("(boundp 'late)")).value).toBe('nil');
  });

  it('frees Emacs from a form inside whose wait another has begun', async () => {
    const { rig, run } = await setUp('live');
    const mark = (name: string) => `(write-region "" nil "${join(rig.scratch.root, name)}")`;
    const marked = (name: string) => waitFor(() => existsSync(join(rig.scratch.root, name)));
    const outer = run(
      `(unwind-protect (progn ${mark('outer')} (sleep-for 600)) ${mark('unwound')})`,
    );
    await marked('outer');
    const inner = run(`(progn ${mark('inner')} (while t))`);
    await marked('inner');
    const [{ record }] = rig.supervisor.executions.allLive();
    await rig.call('StopExecution', { execution_id: record.execution_id });
    expect((await outer).ending).toBe('stopped');
    expect((await inner).thrown).toContain('another evaluation');
    await marked('unwound');
  });

  it('says how to start a server where none answers', async () => {
    const config = '{mode: full-access, eval: {emacs: {server: ~/no-server}}}';
    const result = await (await setUp('live', { config })).run('1');
    expect(result).toMatchObject({ ending: 'launch_failed', isError: true });
    expect(result.error.message).toContain('server-start');
  });
});
