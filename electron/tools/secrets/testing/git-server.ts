import { spawn } from 'node:child_process';
import type { RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Git's own HTTP backend over the repositories in `root`, behind Basic authentication. */
export function gitBackend(root: string, login: string): RequestListener {
  return async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(login)}`) {
      response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
      return;
    }
    const [PATH_INFO, QUERY_STRING = ''] = (request.url ?? '').split('?');
    const env = {
      ...{ PATH: process.env.PATH, PATH_INFO, QUERY_STRING, REQUEST_METHOD: request.method },
      ...{ GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'me' },
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], { env });
    request.on('error', () => backend.kill()).pipe(backend.stdin.on('error', () => {}));
    const answer = await buffer(backend.stdout);
    const bodyAt = answer.indexOf('\r\n\r\n') + 4;
    const type = /Content-Type: (\S+)/.exec(answer.toString('latin1', 0, bodyAt))?.[1];
    response.writeHead(200, { 'content-type': type ?? 'text/plain' }).end(answer.subarray(bodyAt));
  };
}
