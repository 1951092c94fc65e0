import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandInScript } from './shell-script';

test('any command comes back as it was', () => {
  const unit = fc.constantFrom("'", '"', '\\', '\n', '$a', ' ', "&& eval 'x'", ' && pwd -P >| f');
  const property = fc.property(fc.string({ unit, minLength: 1 }), (command) => {
    const quoted = `'${command.replaceAll("'", `'"'"'`)}'`;
    const script = `source /s 2>/dev/null || true && eval ${quoted} < /dev/null && pwd -P >| /t/cwd`;
    expect(commandInScript(script)).toBe(command);
  });
  fc.assert(property, { seed: 1 });
});

test.for(['env', 'eval "$(id)" && pwd -P >| f', "eval 'a' && pwd -P >| f; b"])(
  '%s is not known',
  (script) => {
    expect(commandInScript(script)).toBeUndefined();
  },
);
