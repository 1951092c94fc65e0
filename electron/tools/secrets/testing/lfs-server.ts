import type { IncomingMessage, RequestListener } from 'node:http';
import { buffer, json } from 'node:stream/consumers';

interface Batch {
  operation: 'download' | 'upload';
  objects: { oid: string; size: number }[];
}

/**
 * Git LFS's batch and transfer requests, for any of the `accepted` Authorization headers. As on
 * some forges, its links repeat the header that the batch came with. Other requests go to `next`.
 */
export function lfsServer(accepted: string[], next: RequestListener) {
  const files = new Map<string, Buffer>();

  async function answerBatch(request: IncomingMessage) {
    const { operation, objects } = (await json(request)) as Batch;
    const { host, authorization } = request.headers;
    const folder = `https://${host}${request.url?.replace(/batch$/, '')}`;
    const linked = objects.map(({ oid, size }) => {
      const link = { href: folder + oid, header: { Authorization: authorization } };
      return { oid, size, actions: { [operation]: link } };
    });
    return JSON.stringify({ objects: linked });
  }

  const handler: RequestListener = async (request, response) => {
    const name = /\/info\/lfs\/(.*)/.exec(request.url ?? '')?.[1];
    if (name === undefined) return next(request, response);
    if (!accepted.includes(request.headers.authorization ?? '')) {
      return response.writeHead(401, { 'lfs-authenticate': 'Basic realm="lfs"' }).end();
    }
    if (request.method === 'GET') return response.end(files.get(name));
    response.setHeader('content-type', 'application/vnd.git-lfs+json');
    if (name === 'objects/batch') return response.end(await answerBatch(request));
    if (request.method === 'PUT') files.set(name, await buffer(request));
    return response.end('{}');
  };
  return { handler, files };
}
