import { launch } from '../../base/process/launch';
import type { Program } from '../../engine/executions/request';
import type { Evaluator } from './evaluator';
import { decodeResult, MarkedStream, newMarker } from './result-line';

/** Evaluates in a fresh process, which prints its result on stdout after a marker. */
export function batchEvaluator(programFor: (marker: string) => Program): Evaluator {
  const marker = newMarker();
  return {
    program: programFor(marker),
    start: (spec, listener) => {
      const stdout = new MarkedStream(marker, (bytes) => listener.printed(bytes));
      return launch(spec, {
        started: () => listener.started(),
        output: (stream, bytes) =>
          stream === 'stdout' ? stdout.push(bytes) : listener.diagnostic(bytes),
        ended: (end) => {
          stdout.end();
          listener.ended(end, stdout.line === undefined ? undefined : decodeResult(stdout.line));
        },
      });
    },
  };
}
