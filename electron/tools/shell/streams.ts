import type { Execution } from '@shared/execution';
import { excerpt } from '../../supervisor/base/output/excerpt';
import type { Quote } from '../../supervisor/base/output/quotes';
import type { OwnExecutions } from '../../supervisor/faces/own-executions';

export interface Streams {
  stdout: string;
  stderr: string;
  omitted_bytes: number;
  /** Set where `stdout` holds both streams. */
  streams_mixed?: true;
}

function sizeAsJson(text: string): number {
  return Buffer.byteLength(JSON.stringify(text));
}

/** Both streams within `maxBytes` of JSON. Each has half, and whatever the other leaves over. */
export async function streamsOf(
  execution: Execution,
  executions: OwnExecutions,
  maxBytes: number,
): Promise<Streams & { quotes: Quote[] }> {
  const { samples, isMixed } = await executions.streamSamples(execution);
  const [out, err] = [
    executions.masker.maskRange(samples.range('stdout')),
    executions.masker.maskRange(samples.range('stderr')),
  ];
  const stderr = excerpt(
    err,
    Math.floor(Math.max(maxBytes / 2, maxBytes - 2 * out.end)),
    sizeAsJson,
  );
  const stdout = excerpt(out, maxBytes - sizeAsJson(stderr.text), sizeAsJson);
  const unavailable = execution.output_bytes - out.end - err.end;
  return {
    stdout: stdout.text,
    stderr: stderr.text,
    omitted_bytes: stdout.omittedBytes + stderr.omittedBytes + unavailable,
    streams_mixed: isMixed || undefined,
    quotes: [
      ...stdout.quotes.map((quote): Quote => (isMixed ? quote : { ...quote, stream: 'stdout' })),
      ...stderr.quotes.map((quote): Quote => ({ ...quote, stream: 'stderr' })),
    ],
  };
}
