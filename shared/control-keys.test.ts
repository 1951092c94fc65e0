import { expect, test } from 'vitest';
import { controlKeyForms } from './control-keys';

test('a control key is known in the plain, kitty and xterm encodings', () => {
  expect(controlKeyForms(']')).toEqual(
    expect.arrayContaining(['\u001d', '\u001b[93;5u', '\u001b[27;5;93~']),
  );
  expect(controlKeyForms('z')).toEqual(expect.arrayContaining(['\u001a', '\u001b[122;5u']));
});
