import { expect, onTestFinished, test } from 'vitest';
import { Deck } from '../testing/deck';

const VALUE = 'made-up-Value-1';

test('the secret command adds, lists and removes, and doctor says where a value is', async () => {
  const deck = await Deck.start();
  onTestFinished(() => deck.dispose());
  const secret = (words: string, input = VALUE) =>
    deck.cli(['secret', ...words.split(' ')], { input });
  expect((await secret('list')).stdout).toBe('There are no secrets.\n');
  await secret('add PAY --host pay.test --method get --path /v1', `${VALUE}\n`);
  await secret('add MAIL --host mail.test:8443 --from-command ./vault');
  const [list, json] = [await secret('list'), await secret('list --json')];
  expect(list.stdout).toMatch(/MAIL .*mail\.test:8443 .*\.\/vault\nPAY .*GET.*a private file/);
  const doctor = await deck.cli(['doctor']);
  expect(doctor.stdout).toMatch(/no keyring.*Kept unencrypted in it: PAY/);
  expect(list.stdout + json.stdout + doctor.stdout).not.toContain(VALUE);

  const mistakes = [
    ['add A', VALUE, '--host'],
    ['add A --host pay.test', '', '4 to 8000 characters'],
    ['add A --host pay.test', 'x'.repeat(20_000), '4 to 8000 characters'],
    ['add A --host https://pay.test/v1', VALUE, 'https://pay.test/v1'],
    ['add A --host pay.test --path v1', VALUE, 'is no path'],
    ['add PATH --host pay.test', VALUE, 'Choose another name'],
    ['remove OTHER', '', 'The secrets are: MAIL, PAY'],
  ];
  for (const [words, input, cause] of mistakes) {
    const { status, stderr } = await secret(words, input);
    expect.soft(stderr, words).toContain(cause);
    expect.soft(status, words).not.toBe(0);
  }
  expect((await secret('remove PAY')).stdout).toBe('Removed PAY.\n');
  expect(await deck.json('secret', 'list')).toMatchObject([{ name: 'MAIL' }]);
});
