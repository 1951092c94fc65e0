import { existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createScratch } from '../../../testing/scratch';
import { tempFolderOf } from '../session-folders';
import { hostPort, hostSocket } from '../testing/servers';
import { createWorld, grant, ON_AND_OFF, writeFile } from '../testing/world';

describe.each(ON_AND_OFF)('with landlock: %s', (landlock) => {
  test("npm installs into the workspace's own caches", async () => {
    const world = await createWorld({ landlock });
    writeFile(world.outside('package/package.json'), '{"name":"local","version":"1.0.0"}');
    world.host('tar czf local.tgz -C .. package; echo {} >package.json; mkdir ~/.cache');
    writeFile(join(world.home, '.npmrc'), 'a token');
    const command = `npm install --offline --no-audit ./local.tgz && mkdir ~/.cache/x`;
    expect((await world.run(command)).code).toBe(0);
    expect(existsSync(join(world.workspace, 'node_modules/local'))).toBe(true);
    expect((await world.run('ls ~/.cache', { session: 'two' })).output).toBe('x\n');
    expect(readdirSync(join(world.home, '.cache'))).toEqual([]);
  });

  test('process pools, event loops and child processes work', async () => {
    const world = await createWorld({ landlock });
    writeFile(
      join(world.workspace, 'pool.py'),
      `import asyncio, multiprocessing
if __name__ == "__main__":
    print(asyncio.run(asyncio.sleep(0, "loop")))
    with multiprocessing.get_context("forkserver").Pool(2) as pool: print(pool.map(abs, [-1]))`,
    );
    const command = `python3 pool.py && node -p 'child_process.execSync("echo child") + ""'`;
    expect((await world.run(command)).output).toBe('loop\n[1]\nchild\n\n');
  });
});

test.each(ON_AND_OFF)(
  'a session has one temp folder, in the sandbox and outside, until it is released (landlock: %s)',
  async (landlock) => {
    const world = await createWorld({ landlock });
    await world.run('echo a >"$TMPDIR/a"; echo b >/tmp/b; mkdir -p /tmp/c/d; chmod 500 /tmp/c');
    expect((await world.run('cat /tmp/a "$TMPDIR/b"')).output).toBe('a\nb\n');
    expect((await world.run('cat "$TMPDIR"/[ab]', { direct: true })).output).toBe('a\nb\n');
    expect((await world.run('ls /tmp', { session: 'two' })).output).toBe('');
    await world.sandbox.release('one');
    expect(readdirSync(join(tempFolderOf(world.services.places, 'one'), '..'))).toEqual(['two']);
  },
);

describe.each(ON_AND_OFF)('limits (landlock: %s)', (landlock) => {
  test('end only the command with too many processes, and are named', async () => {
    const world = await createWorld({ landlock, limits: { processes: 64 } });
    const neighbour = await world.start('read; echo fine', { stdio: 'pty' });
    const { end, hints } = await world.run('for i in $(seq 200); do sleep 600 & done; wait');
    expect(end).toMatchObject({ kind: 'signaled', signal: 'SIGKILL' });
    expect(hints).toEqual([{ kind: 'process_limit', text: expect.stringContaining('64 proc') }]);
    neighbour.process.write(Buffer.from('\n'));
    expect((await neighbour.result).output).toContain('fine');
  });

  test('count the memory that is used, and not what is reserved', async () => {
    const world = await createWorld({ landlock, limits: { memory_mb: 60 } });
    const python = (code: string) => world.run(`python3 -Sc 'import mmap, time; ${code}'`);
    expect((await python('m = mmap.mmap(-1, 2**30); time.sleep(.1)')).code).toBe(0);
    expect((await python('b = b"x" * 10**8; time.sleep(600)')).hints).toEqual([
      { kind: 'memory_limit', text: expect.stringContaining('60 MiB') },
    ]);
  });
});

describe('the hint after a failure', () => {
  test('asks for the network', async () => {
    const world = await createWorld();
    expect((await world.run(await hostPort())).hints).toEqual([
      { kind: 'network', text: expect.stringContaining('additional_permissions={"network":true}') },
    ]);
  });

  test('asks for the path that was refused, in the words of several tools', async () => {
    const world = await createWorld();
    const notes = writeFile(join(world.home, 'my notes'), '');
    const key = writeFile(join(world.home, '.ssh/id'), '');
    const tool = join(world.home, 'tool');
    world.host('mkdir ~/tool');
    const socket = join(world.home, 'service.sock');
    await hostSocket(socket);
    const requests = {
      'touch ~/tool/new': { write: [tool] },
      'echo x >../home/tool/new': { write: [tool] },
      'touch ~/tool/new 2>&1 | tail -1': { write: [tool] },
      'echo x >~/my\\ notes': { write: [notes] },
      'mkdir -p ~/tool/a/b': { write: [`${tool}/a/`] },
      [`python3 -Sc 'open("${notes}", "w")'`]: { write: [notes] },
      [`node -e 'fs.writeFileSync("${notes}", "")'`]: { write: [notes] },
      'cat ~/.ssh/id': { read: [key] },
      [`node -e 'net.connect("${socket}")'`]: { write: [socket] },
    };
    for (const [command, file_system] of Object.entries(requests)) {
      expect((await world.run(command)).hints, command).toEqual([
        { kind: 'filesystem', text: expect.stringContaining(JSON.stringify({ file_system })) },
      ]);
    }
  });

  test('never asks for the whole home folder, or for all settings', async () => {
    const world = await createWorld();
    world.host('mkdir ~/.config; touch ~/.gitconfig ~/notes');
    const grants = [grant('write', join(world.home, 'notes'))];
    const advice = {
      'mkdir ~/.local': 'Point the program at',
      'sed -i s/a/b/ ~/.gitconfig': 'Point the program at',
      'git config --global a.b c': 'git -c NAME=VALUE',
      'sed -i s/a/b/ ~/notes': 'Write in place',
    };
    for (const [command, expected] of Object.entries(advice)) {
      const { hints } = await world.run(command, command.endsWith('notes') ? { grants } : {});
      expect(hints, command).toMatchObject([{ text: expect.stringContaining(expected) }]);
      expect(hints[0]?.text).not.toContain('additional_permissions');
    }
  });

  test('offers no grant where none can help, and is silent on other failures', async () => {
    const world = await createWorld();
    const { hints } = await world.run('touch "$WATCHDECK_HOME/config.yml"');
    expect(hints[0]?.text).toContain('no grant makes writable');
    for (const command of ['cat missing', 'cat /tmp/never/made', 'touch ~/new; true']) {
      expect((await world.run(command)).hints).toEqual([]);
    }
  });

  test('explains a file that is missing from /tmp, on either side', async () => {
    const world = await createWorld();
    const hostTemp = createScratch('/tmp');
    onTestFinished(hostTemp.remove);
    const file = writeFile(join(hostTemp.root, 'script'), '');
    expect((await world.run(`bash ${file}`)).hints[0]?.text).toMatch(/exists on the host.*TMPDIR/);
    await world.run(`touch ${hostTemp.root}-made`);
    const { hints } = await world.run(`cat ${hostTemp.root}-made`, { direct: true });
    expect(hints[0]?.text).toMatch(/the file is \$TMPDIR\/wd-\w+-made/);
  });

  test("explains OpenSSH's refusal of root's files, which only root is spared", async () => {
    const world = await createWorld();
    const included = world.outside('included.conf');
    symlinkSync('/etc/ssh/ssh_config', included);
    expect(statSync(included).uid).toBe(0);
    const config = writeFile(world.outside('ssh_config'), `Include ${included}\n`);
    const command = `ssh -F ${config} -G localhost`;
    expect((await world.run(command, { direct: true })).code).toBe(0);
    const explained = { kind: 'ssh_ownership', text: expect.stringContaining('require_escalated') };
    expect(await world.run(command)).toMatchObject(
      process.getuid?.() === 0 ? { code: 0 } : { code: 255, hints: [explained] },
    );
  });

  test("does not blame the sandbox for the mode of the user's own SSH configuration", async () => {
    const world = await createWorld();
    const included = writeFile(world.outside('included.conf'), '');
    world.host(`chmod 666 ${included}`);
    const config = writeFile(world.outside('ssh_config'), `Include ${included}\n`);
    expect(await world.run(`ssh -F ${config} -G 127.0.0.1`)).toMatchObject({
      output: expect.stringContaining('Bad owner or permissions'),
      hints: [],
    });
  });
});
