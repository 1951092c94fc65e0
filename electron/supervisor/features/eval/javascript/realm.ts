import { createRequire } from 'node:module';
import { join } from 'node:path';
import { types } from 'node:util';
import { constants, runInThisContext } from 'node:vm';
import { type EvalResult, MAX_VALUE_CHARS } from '../result-line';
import { printValue } from './print-value';

/** Relative imports start from the workspace. */
const FILENAME = join(process.cwd(), '[eval]');
/** Causes can form a circle. */
const MAX_CAUSES = 5;
const LOADER_WARNING = 'USE_MAIN_CONTEXT_DEFAULT_LOADER';
/** Kept from the start, because an expression may replace the streams' own. */
const writers = {
  stdout: process.stdout.write.bind(process.stdout),
  stderr: process.stderr.write.bind(process.stderr),
};

/** Resolves once the text, and so all that was printed before it, is in the pipe. */
export function write(stream: keyof typeof writers, text: string): Promise<void> {
  return new Promise((resolve) => writers[stream](text, () => resolve()));
}

function stackOf(thrown: Error): string {
  const isOurs = (line: string): boolean =>
    /^\s+at /.test(line) && (line.includes(__filename) || line.includes('node:'));
  const lines = String(thrown.stack ?? thrown).split('\n');
  return lines.filter((line) => !isOurs(line)).join('\n');
}

/** With its causes, since an error such as "fetch failed" says nothing by itself. */
function describeThrown(thrown: unknown): string {
  if (!types.isNativeError(thrown)) return `Uncaught ${printValue(thrown)}`;
  const parts = [stackOf(thrown)];
  let { cause } = thrown;
  while (cause !== undefined && parts.length <= MAX_CAUSES) {
    parts.push(types.isNativeError(cause) ? stackOf(cause) : printValue(cause));
    cause = types.isNativeError(cause) ? cause.cause : undefined;
  }
  return parts.join('\nCaused by: ').slice(0, MAX_VALUE_CHARS);
}

/** Otherwise a loop that prints would pile its output up in memory, where a deadline loses it. */
function makeBlocking(stream: NodeJS.WriteStream): void {
  const { _handle: handle } = stream as { _handle?: { setBlocking?(isBlocking: boolean): void } };
  handle?.setBlocking?.(true);
}

/** Makes this process a place for expressions to run in. */
export function prepareRealm(): void {
  // It would turn any Electron app that an expression starts into plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  makeBlocking(process.stdout);
  makeBlocking(process.stderr);
  Object.assign(globalThis, { require: createRequire(FILENAME) });
  // Node would warn the agent about how `import()` is provided here.
  process.removeAllListeners('warning').on('warning', ({ name, message }) => {
    if (!message.includes(LOADER_WARNING)) void write('stderr', `${name}: ${message}\n`);
  });
  // What a timer throws belongs to no expression, and must not cost the session its variables.
  process.on('uncaughtException', (thrown) => void write('stderr', `${describeThrown(thrown)}\n`));
}

export async function evaluate(expression: string): Promise<EvalResult> {
  try {
    const value: unknown = await runInThisContext(`(async () => (\n${expression}\n))()`, {
      filename: FILENAME,
      lineOffset: -1,
      importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    });
    return { kind: 'value', text: printValue(value) };
  } catch (thrown) {
    return { kind: 'error', text: describeThrown(thrown) };
  }
}
