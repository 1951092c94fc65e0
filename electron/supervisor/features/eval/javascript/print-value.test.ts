import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MAX_VALUE_CHARS } from '../result-line';
import { printValue } from './print-value';

class Point {
  x = 1;
}
const loop: unknown[] = [];
loop.push(loop);

it('prints JSON data as JSON', () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    expect(JSON.parse(printValue(value))).toEqual(value);
  });
  fc.assert(property, { seed: 4 });
});

it.each([
  [[undefined, Number.NaN, 2n, /a/g], '[undefined,NaN,2n,/a/g]'],
  [new Map([['a', new Set([1])]]), 'new Map([["a",new Set([1])]])'],
  [new Date(0), 'new Date("1970-01-01T00:00:00.000Z")'],
  [[Math.max, Symbol('s'), Promise.resolve()], '[#<function max>,#<Symbol(s)>,#<Promise>]'],
  [new Point(), '#<Point {"x":1}>'],
  [{ inner: new Point() }, '{"inner":#<Point>}'],
  [loop, '[#<circular>]'],
  [new TypeError('no'), '#<TypeError: no>'],
  [Buffer.from('abc'), '#<Buffer of 3 bytes>'],
])('prints $1', (value, printed) => {
  expect(printValue(value)).toBe(printed);
});

it("runs none of a value's getters or traps", () => {
  const fail = () => expect.unreachable();
  const value = Object.defineProperty({ proxy: new Proxy({}, { ownKeys: fail }) }, 'lazy', {
    get: fail,
    enumerable: true,
  });
  expect(printValue(value)).toBe('{"proxy":#<Proxy>,"lazy":#<getter>}');
});

it('cuts what is longer than the limit, without walking the rest', () => {
  expect(printValue('x'.repeat(MAX_VALUE_CHARS - 2)).endsWith('x"')).toBe(true);
  expect(printValue('x'.repeat(MAX_VALUE_CHARS - 1)).endsWith('#<cut>')).toBe(true);
  expect(printValue(new Array(2 ** 32 - 1)).endsWith('#<cut>')).toBe(true);
});
