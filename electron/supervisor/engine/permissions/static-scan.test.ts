import { symlinkSync } from 'node:fs';
import type { Tier } from '@shared/boundary';
import { expect, test } from 'vitest';
import { type Call, World } from './testing/world';

async function scanning(tier: Tier) {
  const world = await World.create({ mode: 'full-access', tier, tier_pinned: true });
  world.health.available = false;
  world.file('home/notes');
  symlinkSync(world.path('home'), world.path('work/link'));
  return world;
}

async function scan(tier: Tier, command: string, call?: Call) {
  return (await scanning(tier)).judge(command, call).decision;
}

test.each([
  'rm -r a',
  'rm -rf a',
  'rm -R a',
  'rmdir a',
  'mv a b',
  'cp -r a b',
  'echo a > b',
  'echo a >> b',
  'make 2> b',
  'make &> b',
  'echo a > "$FILE"',
  'echo a | tee b',
  'sed -i s/a/b/ c',
  'find . -delete',
  'ls | xargs rm',
  "bash -c 'touch a'",
])('read-only refuses %s', async (command) => {
  expect(await scan('read-only', command)).toMatchObject({
    verdict: 'deny',
    by: 'scan',
    reason: expect.stringMatching(/^⛔ \[sandbox:read-only\] .* not executed/),
  });
});

test.each([
  "echo 'a > b'",
  'ls > /dev/null 2>&1',
  'sed s/a/b/ c',
  'echo a > "$TMPDIR/b"',
  'grep "rm -rf" a',
])('read-only runs %s', async (command) => {
  expect(await scan('read-only', command)).toMatchObject({ verdict: 'allow' });
});

test.each([
  'echo a > /etc/hosts',
  'echo a > "/opt/a b/c"',
  "tee -a '/etc/hosts'",
  'sed -i.bak -e s/a/b/ /etc/hosts',
  'echo a > ../outside',
  'cp a sub/../../outside',
  'cd .. && touch outside',
  '(cd sub); rm ../outside',
  'echo a > link/notes',
  'rm ~/notes',
  'rm "$HOME/notes"',
  'rm /etc/*.conf',
  'touch "/etc/$NAME"',
  'mv /etc/hosts .',
  'cp -t /etc a',
  'dd if=a of=/etc/hosts',
  'tar xf a.tar -C /opt',
  'curl -so /opt/a a.test',
  'echo a > ../deck/config.yml',
  'rm -r ../deck',
  'echo a > .git/hooks/pre-commit',
  'echo a > C:/Windows/a',
  String.raw`echo a > 'C:\Windows\a'`,
  String.raw`echo a > '\etc\hosts'`,
  String.raw`echo a > \etc\hosts`,
  String.raw`rm '\\server\share'`,
])('workspace-write refuses %s', async (command) => {
  const { reason } = await scan('workspace-write', command);
  expect(reason).toMatch(/^⛔ \[sandbox:workspace-write\] /);
});

test.each([
  "echo 'a > /etc/hosts'",
  'echo a > b && rm -rf dist/* && mv b c',
  'cp /etc/hosts .',
  'cd sub && touch ../a',
  '(cd /etc && ls) > list; touch a',
  'sed -i /etc/d a',
  'rm link',
  'echo a > /tmp/b',
])('workspace-write runs %s', async (command) => {
  expect(await scan('workspace-write', command)).toMatchObject({ verdict: 'allow' });
});

test('a requested write passes the scan, and goes to a card', async () => {
  const world = await scanning('read-only');
  const call = { request: { write: [world.path('home/notes')] } };
  expect(world.action('echo a > ~/notes', call)).toBe('ask');
  expect(world.action('echo a > ~/other', call)).toBe('deny');
});
