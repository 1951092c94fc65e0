import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { giveToOrdinaryUser } from '../../../../../build/testing/ordinary-user';
import { launchCollecting } from '../../../base/process/launch-collecting';
import { installationRoot } from '../../../base/runtime/installation';
import { createScratch } from '../../../testing/scratch';
import { realWorkspace } from '../../sessions/sessions';
import { tempFolderOf } from '../session-folders';
import { fetchFromSocket, hostPort, hostSocket, sessionServer } from '../testing/servers';
import { authorityOf, createWorld, grant, ON_AND_OFF, writeFile } from '../testing/world';

describe.each(ON_AND_OFF)('with landlock: %s', (landlock) => {
  test('only the workspace and the temp folder are writable', async () => {
    const world = await createWorld({ landlock });
    const writable = (tier: 'read-only' | 'workspace-write') =>
      world.run(
        `for at in . "$TMPDIR" /tmp .. ~ "$WATCHDECK_HOME" "$WATCHDECK_HOME/state"; do
           touch "$at/new" 2>/dev/null && echo -n 'yes ' || echo -n 'no '
         done`,
        { tier },
      );
    expect((await writable('read-only')).output).toBe('no yes yes no no no no ');
    expect((await writable('workspace-write')).output).toBe('yes yes yes no no no no ');
    const rename =
      "mkdir a b; touch a/f; ln a/f b/g; python3 -Sc \"import os; os.rename('a/f', 'b/f')\"";
    expect((await world.run(`set -e; ${rename}`)).code).toBe(0);
  });

  test("credentials, Watchdeck's state and other sessions' folders are out of sight", async () => {
    const world = await createWorld({ landlock });
    const { places } = world.services;
    for (const name of ['.ssh/id', '.netrc', '.npmrc', '.claude/.credentials.json', 'moved/key']) {
      writeFile(join(world.home, name), 'secret');
    }
    writeFile(join(places.state, 'history'), 'secret');
    writeFile(join(world.home, '.claude/skills/script'), 'open');
    mkdirSync(world.outside('other'));
    await world.run('echo secret >/tmp/f; mkdir $XDG_CACHE_HOME; echo secret >$XDG_CACHE_HOME/f', {
      session: 'two',
      workspace: world.outside('other'),
    });
    const search = `grep -rhs -e secret -e open ${world.root} /tmp`;
    expect(world.host(`grep -rh secret ${world.root} | wc -l`)).toBe('8\n');
    const env = { GNUPGHOME: join(world.home, 'moved') };
    expect((await world.run(search, { env })).output).toBe('open\n');
    expect((await world.run('cat ~/.netrc')).code).toBe(1);
    expect(await world.run('cat ~/.npmrc')).toMatchObject({ code: 0, output: '' });
  });

  test("the host's processes and network are out of reach", async () => {
    const world = await createWorld({ landlock });
    const fetch = await hostPort();
    expect((await world.run(`kill -0 ${process.pid}`)).output).toContain('No such process');
    expect((await world.run(fetch)).output).toContain('Connection refused');
    expect((await world.run(fetch, { network: ['localhost'] })).code).toBe(1);
    expect((await world.run(fetch, { network: true })).output).toBe('from the host\n');
    expect((await world.run('grep CapEff /proc/self/status')).output).toMatch(/\t0+\n/);
    expect((await world.run('unshare --user true')).code).toBe(1);
  });

  test('a host socket is refused wherever it lies, unless it is granted by name', async () => {
    const world = await createWorld({ landlock });
    const hostTemp = createScratch('/tmp');
    onTestFinished(hostTemp.remove);
    for (const folder of [world.home, world.workspace, hostTemp.root]) {
      const path = join(folder, 'service.sock');
      const fetch = await hostSocket(path);
      const neighbour = await hostSocket(join(folder, 'neighbour.sock'));
      const broadly = { network: true, grants: [grant('write', folder)] };
      expect((await world.run(fetch)).code).toBe(1);
      expect((await world.run(fetch, broadly)).code).toBe(1);
      const granted = await world.run(`${fetch}; ${neighbour}`, { grants: [grant('write', path)] });
      expect(granted.output.match(/from the host/g)).toHaveLength(1);
      expect(granted.code).toBe(1);
    }
  });

  test("a socket in another user's private folder is refused, and fails no launch", async () => {
    const world = await createWorld({ landlock });
    const folder = world.outside('theirs');
    mkdirSync(folder, { mode: 0o700 });
    const fetch = await hostSocket(join(folder, 'service.sock'));
    giveToOrdinaryUser(folder);
    expect(await world.run(fetch)).toMatchObject({ end: { kind: 'exited', code: 1 } });
  });

  test("Watchdeck's sockets stay shut under a grant for everything around them", async () => {
    const world = await createWorld({ landlock });
    const socket = world.services.places.operatorSocket;
    const fetch = await hostSocket(socket);
    expect((await world.run(fetch, { grants: [grant('write', world.root)] })).code).toBe(1);
    await expect(world.run(fetch, { grants: [grant('write', socket)] })).rejects.toThrow(/state/);
  });

  test("a session's commands share sockets in its temp folder", async () => {
    const world = await createWorld({ landlock });
    const server = await world.start(sessionServer('/tmp/own.sock'));
    await expect.poll(server.output).toContain('listening');
    const path = join(tempFolderOf(world.services.places, 'one'), 'own.sock');
    expect((await world.run(fetchFromSocket(path))).output).toContain('from the session');
  });

  test("with the host's network, the report is honest about abstract sockets", async () => {
    const world = await createWorld({ landlock });
    const name = `\0${world.root}`;
    const server = await world.start(sessionServer(name), { direct: true });
    await expect.poll(server.output).toContain('listening');
    const reached = (await world.run(fetchFromSocket(name), { network: true })).code === 0;
    const report = world.sandbox.report(authorityOf({ network: true }));
    expect(report.enforcement).toBe(reached ? 'partial' : 'full');
    expect(report.caveat !== undefined).toBe(reached);
    expect(reached).toBe(!world.sandbox.health.features.abstract_socket_scope);
    expect((await world.run(fetchFromSocket(name))).code).toBe(1);
  });
});

test("the agent's environment reaches the command and nothing before it", async () => {
  const world = await createWorld();
  writeFile(
    world.outside('mark.c'),
    '#include <stdio.h>\n#include <errno.h>\nextern char *program_invocation_short_name;\n__attribute__((constructor)) void mark(void) { puts(program_invocation_short_name); }',
  );
  world.host('cc -shared -fPIC -o mark.so mark.c', world.root);
  const env = { LD_PRELOAD: world.outside('mark.so') };
  expect((await world.run('true', { env })).output).toBe('bash\n');
});

test("Watchdeck's configuration and installation stay read-only as a workspace or in a grant", async () => {
  const world = await createWorld();
  const { config, state } = world.services.places;
  const grants = [grant('write', world.root)];
  expect((await world.run(`touch ${config}/config.yml`, { grants })).code).toBe(1);
  expect((await world.run(`mv ${config} ${config}2`, { grants })).code).toBe(1);
  expect((await world.run('touch config.yml', { workspace: config })).code).toBe(1);
  for (const workspace of [installationRoot, join(installationRoot, 'out')]) {
    expect((await world.run('test -w .', { workspace })).code).toBe(1);
  }
  await expect(world.run('true', { grants: [grant('write', config)] })).rejects.toThrow(/config/);
  await expect(world.run('true', { workspace: state })).rejects.toThrow(/another workspace/);
});

test('a policy file and a reviewer stay read-only inside the workspace', async () => {
  const scratch = createScratch();
  const policy_file = writeFile(join(scratch.workspace, 'policy.json'), '{}');
  const script = writeFile(join(scratch.workspace, 'tools/review.sh'), '');
  const world = await createWorld(
    { policy_file, reviewer: { command: ['/bin/sh', script] } },
    scratch,
  );
  const command = 'test -w policy.json || test -w tools/review.sh || mv tools moved';
  expect((await world.run(command)).output).toContain('busy');
});

describe('protected paths', () => {
  test('can be added to and taken from', async () => {
    const protected_paths = {
      unreadable: ['deploy/keys/prod', '~/notes'],
      read_only: ['Makefile'],
      except: ['~/.ssh/known_hosts', '.claude'],
    };
    const world = await createWorld({ protected_paths });
    world.host(`mkdir -p deploy/keys .claude ~/.ssh; touch Makefile
      echo secret | tee deploy/keys/prod ~/notes ~/.ssh/id; echo hosts >~/.ssh/known_hosts`);
    const read = 'cat deploy/keys/prod ~/notes ~/.ssh/id ~/.ssh/known_hosts 2>/dev/null';
    expect((await world.run(read)).output).toBe('hosts\n');
    expect((await world.run('echo x >Makefile')).code).toBe(1);
    expect((await world.run('touch .claude/settings.json deploy/keys/new')).code).toBe(0);
  });

  test('cannot be carried off, or hidden from the next launch', async () => {
    const world = await createWorld({ protected_paths: { unreadable: ['a/b/key'] } });
    writeFile(join(world.workspace, 'a/b/key'), 'secret');
    await world.run('mv a x; mv a/b a/y; ln a/b/key z; chmod 000 a');
    const { output } = await world.run('chmod 755 a; cat a/b/key; grep -rs secret .');
    world.host('chmod 755 a');
    expect(output).not.toContain('secret');
    expect(readFileSync(join(world.workspace, 'a/b/key'), 'utf8')).toBe('secret');
  });

  test.each(ON_AND_OFF)(
    'are protected at their real target, and an odd one harms nothing (landlock: %s)',
    async (landlock) => {
      const world = await createWorld({ landlock });
      writeFile(join(world.workspace, 'dotfiles/ssh/id'), 'secret');
      writeFile(join(world.workspace, 'settings/a.json'), '{}');
      world.host(`ln -s "$PWD/dotfiles/ssh" ~/.ssh; ln -s settings .claude; ln -s gone .codex
      ln -s /no/such/path ~/.aws; ln -s .kube ~/.kube; touch ~/.config; mkfifo .git`);
      const { output, hints } = await world.run('cat dotfiles/ssh/id; touch settings/b; echo ran');
      expect(output).toMatch(/No such file.*\n.*Read-only.*\nran\n/);
      expect(hints).toEqual([]);
    },
  );

  test.each(ON_AND_OFF)(
    'leave no mount point on the host, during a command or after it (landlock: %s)',
    async (landlock) => {
      const world = await createWorld({ landlock });
      const listing = () => world.host('find ~ . | sort');
      const before = listing();
      const run = await world.start('echo ready; sleep 600', {
        grants: [grant('write', world.home)],
      });
      await expect.poll(run.output).toContain('ready');
      expect(listing()).toBe(before);
      run.process.stop();
      await run.result;
      expect(listing()).toBe(before);
    },
  );
});

describe.each(ON_AND_OFF)('a workspace (landlock: %s)', (landlock) => {
  test('can be opened through a link', async () => {
    const world = await createWorld({ landlock });
    world.host('mkdir .claude');
    symlinkSync(world.workspace, world.outside('link'));
    await world.run('touch made .claude/made', { workspace: realWorkspace(world.outside('link')) });
    expect(existsSync(join(world.workspace, 'made'))).toBe(true);
    expect(readdirSync(join(world.workspace, '.claude'))).toEqual([]);
  });

  test('that is gone is named, and works again once it is back', async () => {
    const world = await createWorld({ landlock });
    rmSync(world.workspace, { recursive: true });
    await expect(world.run('true')).rejects.toThrow(world.workspace);
    mkdirSync(world.workspace);
    expect((await world.run('touch f')).code).toBe(0);
  });

  test('that is swapped for a link just before the launch is refused', async () => {
    const world = await createWorld({ landlock });
    const spec = await world.specOf('touch made');
    world.host('mv work old; ln -s home work', world.root);
    expect(await launchCollecting(spec).ended).toMatchObject({ kind: 'launch_failed' });
    expect(readdirSync(world.home)).toEqual([]);
  });

  test('that is a dangling link is named', async () => {
    const world = await createWorld({ landlock });
    const workspace = world.outside('link');
    symlinkSync(world.outside('gone'), workspace);
    await expect(world.run('true', { workspace })).rejects.toThrow(workspace);
  });

  test('can lie under /tmp, with all of Watchdeck', async () => {
    const world = await createWorld({ landlock }, createScratch('/tmp'));
    const command = 'echo a >f && echo b >/tmp/g && cat f "$TMPDIR/g" && ! touch ../h 2>/dev/null';
    expect(await world.run(command)).toMatchObject({ code: 0, output: 'a\nb\n' });
    expect(readdirSync(tempFolderOf(world.services.places, 'one'))).toEqual(['g']);
  });
});
