import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { dialRemote } from '../../electron/gateway/remote/carrier';
import { GREETING } from '../../electron/gateway/remote/greeting';
import {
  HEARTBEAT_MS,
  HostConnection,
  MAX_SILENT_BEATS,
  RETRY_MS,
} from '../../electron/gateway/remote/host-connection';
import { systemClock } from '../../electron/supervisor/base/runtime/clock';
import { ManualClock } from '../../electron/supervisor/testing/manual-clock';
import { Deck } from '../testing/deck';
import { SSH_ALIAS, startSshServer } from '../testing/ssh-server';

function newDeck() {
  const deck = new Deck();
  onTestFinished(() => deck.dispose());
  return deck;
}

async function twoMachines() {
  const [near, far] = [newDeck(), newDeck()];
  const ssh = await startSshServer(far.scratch);
  onTestFinished(ssh.close);
  near.env.PATH = `${ssh.clientBin}:${near.env.PATH}`;
  return { near, far, ssh };
}

describe('watchdeck host, over a real sshd', () => {
  it('adds a host, which starts a supervisor there, then lists and removes it', async () => {
    const { near, far, ssh } = await twoMachines();
    const added = await near.cli(['host', 'add', 'build', SSH_ALIAS]);
    expect(added.stdout).toMatch(/^Added build\.\nbuild answers, with Watchdeck \d/);
    await expect.poll(ssh.openLines).toBe(0);
    expect(await far.call('system.hello', {})).toMatchObject({ has_window: false });

    expect(await near.json('host', 'list')).toEqual([{ name: 'build', destination: SSH_ALIAS }]);
    await near.cli(['host', 'remove', 'build']);
    expect(await near.cli(['host', 'check', 'build'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('No host is named build'),
    });
  });

  it('finds a watchdeck that only an interactive login has on its PATH', async () => {
    const { near, far, ssh } = await twoMachines();
    const profile = join(far.scratch.home, '.profile');
    const folder = ssh.hideProgram();
    writeFileSync(profile, 'PATH=/nowhere');
    expect((await near.json('host', 'add', 'build', SSH_ALIAS)).error).toMatchObject({
      code: 'host_program_missing',
      message: expect.stringContaining('watchdeck host add build ... --program'),
    });

    writeFileSync(profile, `case $- in *i*) PATH=${folder}:$PATH ;; esac`);
    expect(await near.json('host', 'check', 'build')).toMatchObject({ reachable: true });
  });

  it('names what is wrong with the program, the login, the host key and the line', async () => {
    const { near, ssh } = await twoMachines();
    const added = await near.json('host', 'add', 'build', SSH_ALIAS, '--program', 'no-watchdeck');
    expect(added.error).toMatchObject({
      code: 'host_program_missing',
      message: expect.stringMatching(/no-watchdeck.*--program/),
    });
    for (const [damage, code] of [
      [ssh.revokeUserKey, 'host_login_refused'],
      [ssh.trustAnotherHostKey, 'host_key_changed'],
      [ssh.forgetHostKey, 'host_key_unknown'],
      [ssh.cut, 'host_unreachable'],
    ] as const) {
      damage();
      const { status, stdout } = await near.cli(['host', 'check', 'build', '--json']);
      expect([status, JSON.parse(stdout).error.code]).toEqual([1, code]);
    }
  });

  it('gives up a line that has gone silent, and dials a new one', async () => {
    const { near, ssh } = await twoMachines();
    const clock = new ManualClock();
    const host = { name: 'build', destination: SSH_ALIAS };
    const dial = (signal: AbortSignal) => dialRemote(host, { env: near.env, clock, signal });
    const connection = new HostConnection(host.name, dial, clock);
    onTestFinished(() => connection.close());
    await connection.connect();

    ssh.silence();
    const unanswered = connection.call('sessions.list', {}).catch((error: unknown) => error);
    for (let beat = 0; beat <= MAX_SILENT_BEATS; beat += 1) clock.advance(HEARTBEAT_MS);
    expect(connection.host.problem).toContain('stopped answering');
    expect(await unanswered).toMatchObject({ code: 'disconnected' });

    clock.advance(RETRY_MS.first);
    await expect.poll(() => connection.host).toMatchObject({ state: 'connected', generation: 2 });
  });

  it('takes any command that carries stdio in place of ssh', async () => {
    const [near, far] = [newDeck(), newDeck()];
    const command = `env WATCHDECK_HOME=${far.env.WATCHDECK_HOME}`;
    const program = `node ${join(__dirname, '../../build/watchdeck.cjs')}`;
    const added = await near.json('host', 'add', 'box', '--command', command, '--program', program);
    expect(added.reachable).toBe(true);
    expect(await far.call('sessions.list', {})).toEqual([]);
  });
});

describe('a host that misbehaves', () => {
  /** Answers each request with `results[method]`, and sends `events` to whoever subscribes. */
  function dialScripted(results: Record<string, unknown>, events?: unknown) {
    const deck = newDeck();
    const script = join(deck.scratch.root, 'host.cjs');
    writeFileSync(
      script,
      `const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
      process.stdout.write(${JSON.stringify(GREETING)});
      require('readline').createInterface(process.stdin).on('line', (line) => {
        const { id, method } = JSON.parse(line);
        if (id === undefined) send({ method: 'events', params: ${JSON.stringify(events)} });
        else send({ id, result: ${JSON.stringify(results)}[method] });
      });`,
    );
    const host = { name: 'odd', command: `node ${script}` };
    return dialRemote(host, { env: deck.env, clock: systemClock });
  }

  it('is told apart when it is another version', async () => {
    await expect(dialScripted({ 'system.hello': { protocol: 999 } })).rejects.toMatchObject({
      code: 'version_mismatch',
      message: expect.stringMatching(/999.*Upgrade/),
    });
  });

  it('has a malformed answer refused, and loses the link over a malformed event', async () => {
    const link = await dialScripted(
      { 'system.hello': { protocol: 1 }, 'approvals.list': [{ id: 7 }] },
      { first: 1, events: [{ type: 'card', card: '<script>' }] },
    );
    await expect(link.call('approvals.list', {})).rejects.toMatchObject({ code: 'invalid_answer' });
    const heard: unknown[] = [];
    link.onEvents((batch) => heard.push(batch));
    await new Promise<void>((resolve) => link.onClose(resolve));
    expect(heard).toEqual([]);
  });

  it('is given up on when it only chatters, or says nothing', async () => {
    const clock = new ManualClock();
    const options = { env: { PATH: process.env.PATH }, clock };
    await expect(dialRemote({ name: 'odd', command: 'yes' }, options)).rejects.toThrow(
      /is not Watchdeck/,
    );
    const silent = dialRemote({ name: 'odd', command: 'sleep 600; true' }, options);
    clock.advance(60_000);
    await expect(silent).rejects.toThrow(/did not answer within 45 s/);
  });

  it('says so where ssh is not installed', async () => {
    const options = { env: { PATH: newDeck().scratch.home }, clock: systemClock };
    await expect(dialRemote({ name: 'odd', destination: 'localhost' }, options)).rejects.toThrow(
      /Install the OpenSSH client/,
    );
  });
});
