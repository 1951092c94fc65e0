import {
  carries,
  hostAndPort,
  type Injection,
  type OutgoingRequest,
  toBase64,
} from '../proxy/injection';
import { batchEditor, batchGuard, type LfsLink, type LfsOperation } from './lfs-messages';

type Headers = Record<string, string>;
type Login = () => Promise<Headers>;

interface Route {
  login: Login;
  /** Present for a batch request, whose body says what it wants. */
  operations?: LfsOperation[];
}

/** By the name of an action in a batch answer. */
const TRANSFERS = new Map<string, { method: string; operation: LfsOperation }>([
  ['download', { method: 'GET', operation: 'download' }],
  ['upload', { method: 'PUT', operation: 'upload' }],
  ['verify', { method: 'POST', operation: 'upload' }],
]);
const SECRET_HEADER = /auth|token|cookie/i;

/**
 * Lets Git LFS move the files of the granted repositories, in the granted direction. Servers hand
 * out tokens for that, which can often do much more, so the command gets a placeholder for those too.
 */
export class LfsLogin implements Injection {
  readonly label = "the user's git login";
  readonly limit = 'reaches the LFS files of no other repository, and no locks';
  readonly hosts: string[] = [];
  /** By method and URL. */
  private readonly routes = new Map<string, Route>();

  constructor(private readonly placeholder: string) {}

  addServer(address: string, operation: LfsOperation, login: Login): void {
    const url = new URL(address);
    const base = url.href.replace(/\/+$/, '');
    const batch = `POST ${base}/objects/batch`;
    const operations = [...new Set([...(this.routes.get(batch)?.operations ?? []), operation])];
    this.routes.set(batch, { login, operations });
    // A push first asks whether somebody else has locked its files.
    if (operation === 'upload') this.routes.set(`POST ${base}/locks/verify`, { login });
    if (!this.hosts.includes(hostAndPort(url))) this.hosts.push(hostAndPort(url));
  }

  /** Puts the placeholder in the place of a link's secret headers, and gives those. */
  takeLogin(link: LfsLink): Login | undefined {
    const entries = Object.entries(link.header ?? {});
    const secret = entries.filter(([name]) => SECRET_HEADER.test(name));
    if (secret.length === 0) return undefined;
    link.header = {
      ...Object.fromEntries(entries.filter(([name]) => !SECRET_HEADER.test(name))),
      Authorization: `Basic ${toBase64(`watchdeck:${this.placeholder}`)}`,
    };
    return async () => Object.fromEntries(secret);
  }

  covers({ method, url }: OutgoingRequest): boolean {
    return this.routes.has(`${method} ${url.href}`);
  }

  async apply(request: OutgoingRequest): Promise<string[]> {
    const { method, url, headers } = request;
    const route = this.routes.get(`${method} ${url.href}`);
    if (route === undefined) return [];
    headers['accept-encoding'] = 'identity';
    if (route.operations) {
      request.guard = batchGuard(route.operations);
      request.answerEditor = batchEditor((action, link) =>
        this.addTransfer(action, link, url, route),
      );
    }
    if (!carries(headers, this.placeholder)) return [];
    const added = Object.entries(await route.login());
    delete headers.authorization;
    for (const [name, value] of added) headers[name.toLowerCase()] = value;
    // Less the scheme, such as `Basic`.
    return added.map(([, value]) => value.replace(/^\w+ /, ''));
  }

  /** A link to another host, such as a signed one to a bucket, needs a grant for that host. */
  private addTransfer(action: string, link: LfsLink, server: URL, batch: Route): void {
    const url = new URL(link.href);
    if (url.origin !== server.origin) return;
    const login = this.takeLogin(link) ?? batch.login;
    const transfer = TRANSFERS.get(action);
    if (transfer && batch.operations?.includes(transfer.operation)) {
      this.routes.set(`${transfer.method} ${url.href}`, { login });
    }
  }
}
