import { execFileSync } from 'node:child_process';
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { type Site, startSite } from '../../../electron/supervisor/engine/network/testing/sites';

type Files = Record<string, string>;

const ARCHIVER = `
import io, json, sys, tarfile, zipfile
files, out = json.load(sys.stdin), io.BytesIO()
if sys.argv[1] == "zip":
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items(): archive.writestr(name, text)
else:
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name); entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
sys.stdout.buffer.write(out.getvalue())`;

function archive(format: 'zip' | 'tgz', files: Files, prefix = ''): Buffer {
  const entries = Object.entries(files).map(([name, text]) => [prefix + name, text]);
  const input = JSON.stringify(Object.fromEntries(entries));
  return execFileSync('python3', ['-Sc', ARCHIVER, format], { input, maxBuffer: 2 ** 26 });
}

function sha256(data: string | Buffer): Buffer {
  return createHash('sha256').update(data).digest();
}

/** Go's checksum of a module's files. */
function goSum(files: Files, prefix = ''): string {
  const lines = Object.keys(files)
    .sort()
    .map((name) => `${sha256(files[name]).toString('hex')}  ${prefix}${name}\n`);
  return `h1:${sha256(lines.join('')).toString('base64')}`;
}

/** One server on loopback that is an npm registry, a Python index and a Go proxy. */
export class Registry {
  /** Once set, every request needs this `user:password`. */
  login: string | undefined;

  private constructor(
    readonly site: Site,
    private readonly pages: Map<string, { type: string; body: string | Buffer }>,
  ) {}

  static async start(): Promise<Registry> {
    const pages: Registry['pages'] = new Map();
    const site = await startSite('127.0.0.2', (request, response) => {
      const { login } = registry;
      if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
        return void response.writeHead(401).end();
      }
      const page = pages.get(decodeURIComponent(request.url));
      if (!page) return void response.writeHead(404).end();
      const length = Buffer.byteLength(page.body);
      response
        .writeHead(200, { 'content-type': page.type, 'content-length': length })
        .end(page.body);
    });
    const registry: Registry = new Registry(site, pages);
    return registry;
  }

  addNpmPackage(
    manifest: { name: string; version: string } & object,
    files: Files,
    base = '',
  ): void {
    const { name, version } = manifest;
    const body = archive('tgz', { 'package.json': JSON.stringify(manifest), ...files }, 'package/');
    const path = `${base}/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const integrity = `sha512-${createHash('sha512').update(body).digest('base64')}`;
    const release = { ...manifest, dist: { tarball: this.site.url + path, integrity } };
    const listing = { name, 'dist-tags': { latest: version }, versions: { [version]: release } };
    this.serve(path, body);
    this.serve(`${base}/${name}`, JSON.stringify(listing), 'application/json');
    this.serve(`${base}/${name}/${version}`, JSON.stringify(release), 'application/json');
  }

  /** A module, and a program of the same name. Each prints a greeting. */
  addWheel(name: string): void {
    const info = `${name}-1.0.dist-info`;
    const files = {
      [`${name}.py`]: `def main(): print("hello from ${name}")\n`,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/entry_points.txt`]: `[console_scripts]\n${name} = ${name}:main\n`,
    };
    const record = [...Object.keys(files), `${info}/RECORD`].map((file) => `${file},,\n`).join('');
    const body = archive('zip', { ...files, [`${info}/RECORD`]: record });
    const file = `${name}-1.0-py3-none-any.whl`;
    const link = `<a href="/${file}#sha256=${sha256(body).toString('hex')}">${file}</a>`;
    this.serve(`/${file}`, body);
    this.serve(`/simple/${name}/`, `<!DOCTYPE html><html><body>${link}</body></html>`, 'text/html');
  }

  /** Serves one module, and a checksum database of it alone. Gives the value of GOSUMDB. */
  addGoModule(name: string, source: string): string {
    const mod = { 'go.mod': `module ${name}\n` };
    const files = { ...mod, 'module.go': source };
    const prefix = `${name}@v1.0.0/`;
    this.serve(`/${name}/@v/list`, 'v1.0.0\n');
    this.serve(`/${name}/@v/v1.0.0.info`, '{"Version":"v1.0.0"}');
    this.serve(`/${name}/@v/v1.0.0.mod`, mod['go.mod']);
    this.serve(`/${name}/@v/v1.0.0.zip`, archive('zip', files, prefix));

    const record = `${name} v1.0.0 ${goSum(files, prefix)}\n${name} v1.0.0/go.mod ${goSum(mod)}\n`;
    const leaf = sha256(`\0${record}`);
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const raw = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
    const key = Buffer.concat([Buffer.of(1), raw]);
    const keyId = sha256(Buffer.concat([Buffer.from('sums.test\n'), key])).subarray(0, 4);
    const tree = `go.sum database tree\n1\n${leaf.toString('base64')}\n`;
    const signature = Buffer.concat([keyId, sign(null, Buffer.from(tree), privateKey)]);
    const note = `${tree}\n— sums.test ${signature.toString('base64')}\n`;
    this.serve(`/sums/lookup/${name}@v1.0.0`, `0\n${record}\n${note}`);
    this.serve('/sums/tile/8/0/000.p/1', leaf);
    return `sums.test+${keyId.toString('hex')}+${key.toString('base64')} ${this.site.url}/sums`;
  }

  private serve(path: string, body: string | Buffer, type = 'application/octet-stream'): void {
    this.pages.set(path, { type, body });
  }
}
