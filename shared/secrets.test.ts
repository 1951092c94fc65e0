import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK, maskSecrets } from './secrets';

const filler = (length: number) => 'Ab1'.repeat(length).slice(0, length);

describe('maskSecrets', () => {
  it.each([
    `ghp_${filler(36)}`,
    `github_pat_${filler(60)}`,
    `glpat-${filler(20)}`,
    `npm_${filler(36)}`,
    `sk-ant-api03-${filler(40)}`,
    `sk_live_${filler(24)}`,
    `xoxb-${filler(30)}`,
    `AKIA${'Q'.repeat(16)}`,
    `AIza${filler(35)}`,
    `eyJ${filler(12)}.eyJ${filler(12)}.${filler(20)}`,
    `-----BEGIN OPENSSH PRIVATE KEY-----\n${filler(60)}\n-----END OPENSSH PRIVATE KEY-----`,
  ])('knows %s by its shape', (secret) => {
    expect(maskSecrets(`before ${secret} after`)).toBe(`before ${MASK} after`);
  });

  it.each([
    ['DB_PASSWORD=hunter2 make', `DB_PASSWORD=${MASK} make`],
    ['export AWS_SECRET_ACCESS_KEY="a b"; ls', `export AWS_SECRET_ACCESS_KEY=${MASK}; ls`],
    ['TOKEN="never-closed', `TOKEN=${MASK}`],
    ['{"api_key": "abc", "n": 1}', `{"api_key": ${MASK}, "n": 1}`],
    ['password: correct-horse', `password: ${MASK}`],
    ['login --password hunter2 -v', `login --password ${MASK} -v`],
    ['git clone https://me:p@ss@example.test/r', `git clone https://me:${MASK}@example.test/r`],
    ['curl -H "Authorization: Bearer abc" x', `curl -H "Authorization: Bearer ${MASK}" x`],
    ['curl -s -u me:hunter2 x', `curl -s -u me:${MASK} x`],
    ['GET /a?access_token=abc&page=2', `GET /a?access_token=${MASK}&page=2`],
    ['STRIPE_KEY=abc DB_PASS=abc run', `STRIPE_KEY=${MASK} DB_PASS=${MASK} run`],
    ['SECRET_KEY_BASE=abc rails s', `SECRET_KEY_BASE=${MASK} rails s`],
    ['mysqldump -u me -phunter2 shop', `mysqldump -u me -p${MASK} shop`],
    ['sshpass -p hunter2 ssh -p 22 x', `sshpass -p ${MASK} ssh -p 22 x`],
    ['redis-cli -h db -a hunter2 ping', `redis-cli -h db -a ${MASK} ping`],
    ['openssl rsa -passin pass:hunter2 -in k', `openssl rsa -passin pass:${MASK} -in k`],
    ['isql -k "Uid=me;Pwd=hunter2;Db=x"', `isql -k "Uid=me;Pwd=${MASK};Db=x"`],
    ['docker login -u me -p hunter2', `docker login -u me -p ${MASK}`],
    ['aws configure set aws_session_token abc', `aws configure set aws_session_token ${MASK}`],
    ['curl -H "Cookie: a=b; c=d" x', `curl -H "Cookie: ${MASK}" x`],
    [`GET /a?sig=${filler(20)}&v=2`, `GET /a?sig=${MASK}&v=2`],
    [`POST hooks.slack.com/services/T1/B1/${filler(24)}`, `POST hooks.slack.com/services/${MASK}`],
    [`git clone https://${filler(40)}@example.test/r`, `git clone https://${MASK}@example.test/r`],
    [`-----BEGIN PRIVATE KEY-----\n${filler(60)}`, MASK],
  ])('masks the value in %s', (text, masked) => {
    expect(maskSecrets(text)).toBe(masked);
    expect(maskSecrets(masked)).toBe(masked);
  });

  it.each([
    'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
    'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
    'TOKEN=$(cat token.txt) PASSWORD="$OTHER" run --max-tokens 5',
    'docker login --password-stdin',
    'password: required',
    '{"token": null, "secret": "optional"}',
    'PWD=/code ls -a src; openssl rsa -passin env:KEY',
    'mysql -u me -p shop && mkdir -pv out',
    'git clone https://me@example.test/r; run sort_key=name',
    'SyntaxError: Unexpected token: }',
    'npm_config_fetch_retry_maxtimeout=5 task-runner-with-a-very-long-name',
  ])('leaves %s alone', (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  it.each(['a', 'eyJ-', '--', '://a:', 'curl ', 'mysql ', 'cookie:'])(
    'gets through a megabyte of %s',
    (unit) => {
      const text = unit.repeat(2 ** 20 / unit.length);
      expect(maskSecrets(text)).toHaveLength(text.length);
    },
  );
});

it('hides a secret whatever stands on the lines around it', () => {
  const word = fc.constantFrom('TOKEN=', '--password ', '://', 'curl ', '"', "'", '\\', ':', '@');
  const noise = fc.string({ unit: fc.oneof(word, fc.string({ unit: 'binary', maxLength: 3 })) });
  const secret = filler(36);
  const carrier = fc.constantFrom(`ghp_${secret}`, `TOKEN=${secret}`, `https://me:${secret}@host`);
  const property = fc.property(noise, carrier, noise, (before, line, after) => {
    expect(maskSecrets(`${before}\n${line}\n${after}`)).not.toContain(secret);
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});
