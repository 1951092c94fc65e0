import { expect, test } from 'vitest';
import { Masker } from '../masking/masker';
import { excerpt } from './excerpt';

const SECRET = 'QZ7XK9WJ3VQZ8XK2WJ';
const masker = new Masker();
masker.learn(SECRET);

function rangeOf(text: string, start = 0, growing = false) {
  const bytes = Buffer.from(text);
  const read = (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return masker.maskRange({ read, start, end: bytes.length, growing });
}

test('no cut of an excerpt shows a part of a secret', () => {
  const text = `${SECRET} and `.repeat(40);
  for (let size = 70; size < 200; size += 1) {
    expect(excerpt(rangeOf(text, size % 23), size).text).not.toMatch(/[A-Z]/);
  }
});

test('output that ends inside a secret waits for its rest', () => {
  const first = excerpt(rangeOf(`is ${SECRET.slice(0, 9)}`, 0, true), 100);
  expect(first.text).toBe('is ');
  expect(excerpt(rangeOf(`is ${SECRET}.`, first.end), 100).text).toBe('[redacted].');
});

test('a private key is masked line for line, and code that only names one is not', () => {
  const begin = '-----BEGIN PRIVATE KEY-----';
  const key = `${begin}\n${'Ab1'.repeat(20)}\n${'Cd2'.repeat(20)}\n-----END PRIVATE KEY-----\n`;
  expect(excerpt(rangeOf(key), 1000).text).toBe(
    `${'[redacted]\n'.repeat(3)}-----END PRIVATE KEY-----\n`,
  );
  const code = `if (text.startsWith('${begin}')) use('sk-fading-circle-spinner-large');`;
  expect(masker.maskText(code)).toBe(code);
});
