import { types } from 'node:util';
import { MAX_VALUE_CHARS } from '../result-line';

const MAX_DEPTH = 200;
const CUT_MARK = '… #<cut>';

function classOf(value: object): string | undefined {
  const prototype = Object.getPrototypeOf(value) as { constructor?: { name?: string } } | null;
  if (prototype === null) return undefined;
  const name = prototype.constructor?.name || 'object';
  return name === 'Object' ? undefined : name;
}

function printAtom(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_VALUE_CHARS));
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'symbol') return `#<${value.toString()}>`;
  if (typeof value === 'function') return `#<function ${value.name || 'anonymous'}>`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The form of an object that holds no other values, or undefined where it does. */
function printLeaf(value: object): string | undefined {
  if (types.isProxy(value)) return '#<Proxy>';
  if (types.isRegExp(value)) return String(value);
  if (types.isDate(value)) return `new Date(${JSON.stringify(value.toJSON() ?? 'invalid')})`;
  if (types.isNativeError(value)) return `#<${value.name}: ${value.message}>`;
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) {
    return `#<${classOf(value)} of ${value.byteLength} bytes>`;
  }
  return undefined;
}

/** Yields piece by piece, so that the caller can stop in the middle of something vast. */
function* pieces(value: unknown, ancestors: object[]): Generator<string> {
  if (typeof value !== 'object' || value === null) return yield printAtom(value);
  const leaf = printLeaf(value);
  if (leaf !== undefined) return yield leaf;
  if (ancestors.includes(value)) return yield '#<circular>';
  if (ancestors.length >= MAX_DEPTH) return yield '#<too deep>';

  const path = [...ancestors, value];
  const name = classOf(value);
  if (Array.isArray(value)) return yield* list(value, path);
  if (name === undefined) return yield* fields(value, path);
  if (types.isMap(value) || types.isSet(value)) {
    yield `new ${name}(`;
    yield* list(value, path);
    return yield ')';
  }
  // A socket or a module leads to half the process, so only the outermost instance is opened.
  const isOpened = ancestors.length === 0 && Object.keys(value).length > 0;
  if (!isOpened) return yield `#<${name}>`;
  yield `#<${name} `;
  yield* fields(value, path);
  yield '>';
}

function* list(items: Iterable<unknown>, path: object[]): Generator<string> {
  let separator = '';
  yield '[';
  for (const item of items) {
    yield separator;
    yield* pieces(item, path);
    separator = ',';
  }
  yield ']';
}

function* fields(value: object, path: object[]): Generator<string> {
  let separator = '';
  yield '{';
  for (const key of Object.keys(value)) {
    const property = Object.getOwnPropertyDescriptor(value, key);
    yield `${separator}${JSON.stringify(key)}:`;
    // Printing runs none of the value's own code.
    if (property?.get) yield '#<getter>';
    else yield* pieces(property?.value, path);
    separator = ',';
  }
  yield '}';
}

/** Data as source that reads back, which for JSON data is JSON. Anything else as `#<...>`. */
export function printValue(value: unknown): string {
  let text = '';
  try {
    for (const piece of pieces(value, [])) {
      text += piece;
      if (text.length > MAX_VALUE_CHARS) return text.slice(0, MAX_VALUE_CHARS) + CUT_MARK;
    }
  } catch {
    return '#<unprintable>';
  }
  return text;
}
