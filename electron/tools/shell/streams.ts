import type { Execution } from '@shared/execution';
import { excerpt } from '../../supervisor/base/output/excerpt';
import type { OutputStore } from '../../supervisor/base/output/output-store';
import { StreamSamples } from '../../supervisor/features/jobs/stream-samples';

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
  output: OutputStore,
  maxBytes: number,
): Promise<Streams> {
  const { output_bytes } = execution;
  const apart =
    output_bytes === 0 ? new StreamSamples() : StreamSamples.load(output.rawPath(execution));
  const samples =
    apart ??
    (await StreamSamples.ofMixed(output_bytes, (offset, length) =>
      output.read(execution, offset, length),
    ));
  const [out, err] = [samples.range('stdout'), samples.range('stderr')];
  const stderr = excerpt(
    err,
    Math.floor(Math.max(maxBytes / 2, maxBytes - 2 * out.end)),
    sizeAsJson,
  );
  const stdout = excerpt(out, maxBytes - sizeAsJson(stderr.text), sizeAsJson);
  const unavailable = output_bytes - out.end - err.end;
  return {
    stdout: stdout.text,
    stderr: stderr.text,
    omitted_bytes: stdout.omittedBytes + stderr.omittedBytes + unavailable,
    streams_mixed: apart === undefined || undefined,
  };
}
