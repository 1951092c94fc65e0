import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startSite } from '../../network/testing/sites';
import { WITH_FAILING_LOOKUPS } from '../testing/failing-lookups';
import { requestIn } from '../testing/requests';
import { createWorld, grant, writeFile } from '../testing/world';

test('ordinary failures of real tools get no hint', async () => {
  const world = await createWorld();
  const closed = await startSite('127.0.0.1');
  closed.close();
  writeFile(world.outside('work/old.log'), 'Error: getaddrinfo ENOTFOUND db\n');
  const failures = [
    "python3 -Sc 'import nosuchthing'",
    'python3 -Sc \'open("missing")\'',
    `python3 -Sc 'import socket; socket.create_connection(("127.0.0.1", ${closed.port}))'`,
    'node -e \'require("nosuchthing")\'',
    'node -e \'fs.mkdirSync("a/b/c")\'',
    'node -e \'assert.equal("ENOTFOUND", "EAI_AGAIN")\'',
    `curl -sS ${closed.url}`,
    'nosuchprogram',
    'cat ~/missing',
    'git status',
    'make nothing',
    'echo "int main() { return x; }" | cc -xc -',
    'touch plain; ./plain',
    'mkdir locked; chmod 500 locked; touch locked/a',
    'grep ENOTFOUND old.log 2>&1 | tail -1',
  ];
  for (const command of failures) {
    const { output, hints } = await world.run(command);
    expect(output, command).not.toBe('');
    expect(hints, `${command}\n${output}`).toEqual([]);
  }
});

test("a failed look-up is recognised in each client's words", async () => {
  const world = await createWorld();
  const { port, url, host, close } = await startSite('127.0.0.1');
  close();
  for (const command of [
    `ssh -F none -p ${port} 127.0.0.1`,
    `git ls-remote git://${host}/a.git`,
    `socat - TCP:${host}`,
    `node -e 'net.connect(${port}, "127.1")'`,
    `python3 -Sc 'import urllib.request as r; r.urlopen("${url}")'`,
  ]) {
    const { hints, output } = await world.run(`${WITH_FAILING_LOOKUPS} ${command}`);
    expect.soft(requestIn(hints), `${command}\n${output}`).toEqual({ network: true });
  }
});

test('a refused write names the narrow path, and granting it cures the command', async () => {
  const world = await createWorld();
  world.host('mkdir -p ~/.config ~/.tool ~/code/other/.git');
  const wanted = {
    'mkdir -p ~/.local/share/tool/a': '.local/share/tool/',
    'mkdir -p ~/.config/one && echo a >~/.config/one/a': '.config/one/',
    'mkdir -p ~/.tool/a ~/.tool/b': '.tool',
    'mkdir -p ~/code/new': 'code/new/',
    'echo a >~/code/notes': 'code/notes',
    'echo a >~/.history': '.history',
    'node -e \'fs.mkdirSync(os.homedir() + "/.two/a/b", { recursive: true })\'': '.two/',
    'python3 -Sc \'import os; os.makedirs(os.environ["HOME"] + "/.three/a")\'': '.three/',
  };
  for (const [command, name] of Object.entries(wanted)) {
    const path = `${world.home}/${name}`;
    const { hints, output } = await world.run(command);
    expect(requestIn(hints), `${command}\n${output}`).toEqual({ file_system: { write: [path] } });
    // The engine creates what a grant names, and this world has no engine.
    if (path.endsWith('/')) mkdirSync(path, { recursive: true });
    else if (name !== '.tool') writeFile(path, '');
    const grants = [grant('write', path.replace(/\/$/, ''))];
    expect((await world.run(command, { grants })).code, command).toBe(0);
  }
});

test("a server of the host's is recognised in each client's words, and the request reaches it", async () => {
  const world = await createWorld();
  const site = await startSite('127.0.0.1');
  try {
    for (const command of [
      `curl -sS ${site.url}`,
      `node -e 'fetch("${site.url}")'`,
      `python3 -Sc 'import urllib.request as r; r.urlopen("${site.url}")'`,
      `socat /dev/null TCP:${site.host}`,
    ]) {
      const request = requestIn((await world.run(command)).hints);
      expect(request, command).toEqual({ network: true });
      expect((await world.run(command, request)).code, command).toBe(0);
    }
  } finally {
    site.close();
  }
});

test("Chromium's own sandbox gets its cure, which works", async () => {
  const world = await createWorld();
  writeFile(world.outside('work/main.js'), 'console.log("started"); process.exit(0);');
  const chromium = `${process.execPath} --ozone-platform=headless main.js`;
  const { hints, output } = await world.run(chromium);
  // Chromium refuses root outside too, and says so itself.
  const kinds = process.getuid?.() === 0 ? [] : ['nested_sandbox'];
  expect(
    hints.map(({ kind }) => kind),
    output,
  ).toEqual(kinds);
  expect((await world.run(`${chromium} --no-sandbox`)).output).toContain('started');
});
