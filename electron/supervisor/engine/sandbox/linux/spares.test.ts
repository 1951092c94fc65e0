import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launch } from '../../../base/process/launch';
import { ManualClock } from '../../../testing/manual-clock';
import { createScratch } from '../../../testing/scratch';
import { waitFor } from '../../../testing/wait-for';
import { createSandbox } from '../create-sandbox';
import { createWorld, grant, type RunOptions, writeFile } from '../testing/world';
import { MAX_SPARES, SPARE_LIFETIME_MS } from './spares';

function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The inits which are PID 1 of a finished sandbox around `workspace`. */
function initsAround(workspace) {
  return readdirSync('/proc').filter(
    (pid) =>
      /^Name:\s+init$.*^NSpid:[\d\t]+\t1$/ms.test(readProc(pid, 'status')) &&
      readProc(pid, 'mountinfo').includes(` ${workspace} rw`),
  );
}

async function worldWithSpares() {
  const clock = new ManualClock();
  const world = await createWorld({}, createScratch(), {
    createSandbox: (services) => createSandbox({ ...services, clock }),
    launch,
  });
  writeFile(join(world.home, '.netrc'), 'secret\n');
  writeFile(join(world.home, '.ssh/id'), 'secret\n');
  writeFile(join(world.home, '.cache/tool/old'), 'old\n');
  world.host('git init -q; echo {} >.mcp.json');
  const inits = () => initsAround(world.workspace);
  const untilNoInit = () => waitFor(() => inits().length === 0);

  /** Runs a command, and gives the id of the init that then waits for the next. */
  async function makeSpare(command = 'true', thenOnHost = '') {
    await world.run(command);
    if (thenOnHost) world.host(thenOnHost);
    await untilNoInit();
    clock.advance(1);
    return waitFor(() => inits()[0]);
  }

  /** Runs a script, and tells whether it was a child of `spare`. */
  async function runAfter(spare, script, options?: RunOptions) {
    const run = await world.start(`${script}; printf END; sleep 1000`, options);
    await waitFor(() => run.output().endsWith('END'));
    const inSpare = readProc(spare, `task/${spare}/children`) !== '';
    run.process.stop();
    await run.result;
    return { inSpare, output: run.output().replace(/END.*/s, '') };
  }

  return { ...world, clock, inits, untilNoInit, makeSpare, runAfter };
}

test.each(['merged', 'split'] as const)(
  'the next command starts in the spare, with its own variables and the whole boundary (%s)',
  async (stdio) => {
    const world = await worldWithSpares();
    const spare = await world.makeSpare();
    const script = `echo $MINE; cat ~/.netrc ~/.ssh/id 2>&-; ls /proc/self/fd | xargs
      for at in . ~ .git; do touch $at/new 2>&- && echo yes || echo no; done`;
    expect(await world.runAfter(spare, script, { stdio, env: { MINE: 'mine' } })).toEqual({
      inSpare: true,
      output: 'mine\n0 1 2 3\nyes\nno\nno\n',
    });
  },
);

test('a spare shows what the host has added to a cache since it was made', async () => {
  const world = await worldWithSpares();
  const spare = await world.makeSpare('cat ~/.cache/tool/later');
  // Another session's command looks for the name after the spare was made.
  await world.run('cat ~/.cache/tool/later', { session: 'two' });
  world.host('echo later >~/.cache/tool/later');
  expect(await world.runAfter(spare, 'cat ~/.cache/tool/later')).toEqual({
    inSpare: true,
    output: 'later\n',
  });
});

test('a spare with the overlay of a cache folder that has been replaced is not used', async () => {
  const world = await worldWithSpares();
  const replace = 'mv ~/.cache ~/gone; mkdir ~/.cache; echo new >~/.cache/new';
  const spare = await world.makeSpare('true', replace);
  expect(await world.runAfter(spare, 'cat ~/.cache/new')).toEqual({
    inSpare: false,
    output: 'new\n',
  });
});

const READ_SECRETS = 'grep -rhs secret ~';

test.each([
  ['a credential file is replaced', 'echo secret >~/new; mv ~/new ~/.netrc', READ_SECRETS],
  // The new file can get the old one's inode number, so only the lost mount tells.
  ['a credential file is made again', 'rm ~/.netrc; echo secret >~/.netrc', READ_SECRETS],
  [
    'a credential folder is swapped',
    'mv ~/.ssh ../old; mkdir ~/.ssh; echo secret >~/.ssh/id',
    READ_SECRETS,
  ],
  ['a credential store appears', 'mkdir ~/.aws; echo secret >~/.aws/credentials', READ_SECRETS],
  [
    'a protected file is saved',
    'echo {} >new; mv new .mcp.json',
    'touch .mcp.json 2>&- && echo set',
  ],
  ['a protected folder appears', 'mkdir .claude', 'touch .claude/settings.json 2>&- && echo made'],
])('the spare is thrown away when %s', async (_name, change, attempt) => {
  const world = await worldWithSpares();
  const spare = await world.makeSpare();
  world.host(change);
  expect(await world.runAfter(spare, attempt)).toEqual({ inSpare: false, output: '' });
  await world.untilNoInit();
});

test('a command with another tier, a grant or a terminal gets a sandbox of its own', async () => {
  const world = await worldWithSpares();
  mkdirSync(world.outside('more'));
  const others: RunOptions[] = [
    { tier: 'read-only' },
    { grants: [grant('write', world.outside('more'))] },
    { network: true },
    { stdio: 'pty' },
  ];
  for (const options of others) {
    const spare = await world.makeSpare();
    expect(await world.runAfter(spare, 'true', options)).toEqual({ inSpare: false, output: '' });
  }
});

test('a spare that has died costs the command nothing', async () => {
  const world = await worldWithSpares();
  const spare = await world.makeSpare();
  process.kill(Number(spare), 'SIGKILL');
  expect(await world.runAfter(spare, 'echo once')).toEqual({ inSpare: false, output: 'once\n' });
});

test('a spare ends after a minute, and with its session', async () => {
  const world = await worldWithSpares();
  await world.makeSpare();
  world.clock.advance(SPARE_LIFETIME_MS);
  await world.untilNoInit();
  await world.makeSpare();
  await world.sandbox.release('one');
  await world.untilNoInit();
  expect(world.inits()).toEqual([]);
});

test('past the limit, a session gets no spare and takes none from another', async () => {
  const world = await worldWithSpares();
  const oldest = await world.makeSpare();
  for (let session = 0; session < MAX_SPARES; session += 1) {
    await world.run('true', { session: `other${session}` });
  }
  world.clock.advance(1);
  await waitFor(() => world.inits().length === MAX_SPARES);
  expect(world.inits()).toContain(oldest);
});
