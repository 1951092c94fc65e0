import { Transform } from 'node:stream';
import { MIB } from '@shared/limits';
import { z } from 'zod';
import { Refusal } from '../use-log';

const MAX_MESSAGE_BYTES = 8 * MIB;

export const LFS_OPERATIONS = { fetch: 'download', push: 'upload' } as const;
export type LfsOperation = (typeof LFS_OPERATIONS)[keyof typeof LFS_OPERATIONS];

/** Where to send a request, and the headers that let it in. */
export const lfsLinkSchema = z.looseObject({
  href: z.url({ protocol: /^https?$/ }),
  header: z.record(z.string(), z.string()).nullish(),
});
export type LfsLink = z.infer<typeof lfsLinkSchema>;

const batchRequestSchema = z.object({
  operation: z.string(),
  objects: z.array(z.unknown()),
  transfers: z.unknown().optional(),
  ref: z.unknown().optional(),
  hash_algo: z.unknown().optional(),
});

const batchAnswerSchema = z.looseObject({
  objects: z.array(z.looseObject({ actions: z.record(z.string(), lfsLinkSchema).nullish() })),
});

/** Its error quotes nothing of the text, which may hold a token. */
export function parseLfsMessage<Message>(schema: z.ZodType<Message>, text: string): Message {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Refusal('It is not in the form of Git LFS.');
  }
}

function wholeBody(edit: (body: Buffer) => Buffer): Transform {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      chunks.push(chunk);
      size += chunk.length;
      done(size > MAX_MESSAGE_BYTES ? new Refusal('Its list of objects is over 8 MiB.') : null);
    },
    flush(done): void {
      try {
        done(null, edit(Buffer.concat(chunks)));
      } catch (error) {
        done(error as Error);
      }
    },
  });
}

/** Writes the request anew, so that no server can read another operation in it than was judged. */
export function batchGuard(operations: readonly string[]): Transform {
  return wholeBody((body) => {
    const request = parseLfsMessage(batchRequestSchema, body.toString());
    if (!operations.includes(request.operation)) {
      throw new Refusal(`The command may only ${operations.join(' and ')} LFS files.`);
    }
    // Spaces keep the length that the headers have announced.
    const padded = Buffer.alloc(body.length, ' ');
    padded.write(JSON.stringify(request));
    return padded;
  });
}

/** Has `edit` change each link of a batch answer in place. */
export function batchEditor(edit: (action: string, link: LfsLink) => void): Transform {
  return wholeBody((body) => {
    const answer = parseLfsMessage(batchAnswerSchema, body.toString());
    for (const { actions } of answer.objects) {
      for (const [action, link] of Object.entries(actions ?? {})) edit(action, link);
    }
    return Buffer.from(JSON.stringify(answer));
  });
}
