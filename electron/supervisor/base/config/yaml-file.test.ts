import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configSchema } from './schema';
import { decodeYaml, parseYaml } from './yaml-file';

const KEYS = ['mode', 'max_running', 'best_effort', 'rules', '  deny', 'secret_names', '<<', '? a'];
const VALUES = ['', 'Ask', 'yes', '"7"', '-1', '[a, 1]', '[', '&a [*a]', '*a', '!!set', '|', '{}'];

test('any file is a configuration, or is refused with a line that it has', () => {
  const entry = fc.tuple(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES));
  const line = fc.oneof(
    { arbitrary: entry.map((parts) => parts.join(': ')), weight: 5 },
    { arbitrary: fc.string(), weight: 1 },
  );
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
    let config: unknown;
    try {
      config = parseYaml('config.yml', lines.join('\n'), configSchema);
    } catch (error) {
      const place = expect.stringMatching(`^config.yml, line [1-${lines.length}]: .`);
      return void expect(error).toMatchObject({ code: 'invalid_file', message: place });
    }
    expect(config).toMatchObject({ max_running: expect.any(Number) });
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});

test('every encoding and line ending reads as the same text', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', ':', 'é', '日', '🙂') });
  const property = fc.property(fc.array(line), (lines) => {
    const saved = `\ufeff${lines.join('\r\n')}`;
    const littleEndian = Buffer.from(saved, 'utf16le');
    for (const bytes of [Buffer.from(saved), littleEndian, Buffer.from(littleEndian).swap16()]) {
      expect(decodeYaml(bytes)).toBe(lines.join('\n'));
    }
  });
  fc.assert(property, { seed: 10 });
});
