import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSite } from './sites';

const MANIFEST = { name: 'greeting', version: '1.0.0' };

/** A registry of one package, `greeting`, and the command that installs it from there. */
export async function startNpmRegistry(scratchRoot: string) {
  const folder = join(scratchRoot, 'registry');
  mkdirSync(join(folder, 'package'), { recursive: true });
  writeFileSync(join(folder, 'package', 'package.json'), JSON.stringify(MANIFEST));
  writeFileSync(join(folder, 'package', 'index.js'), 'console.log("hello from the registry");\n');
  const tarball = execFileSync('tar', ['-cz', '-C', folder, 'package']);
  const site = await startSite('127.0.0.2', (request, response) => {
    if (request.url.endsWith('.tgz')) return void response.end(tarball);
    const version = { ...MANIFEST, dist: { tarball: `${site.url}/greeting.tgz` } };
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        name: MANIFEST.name,
        'dist-tags': { latest: MANIFEST.version },
        versions: { [MANIFEST.version]: version },
      }),
    );
  });
  const quiet = '--no-audit --no-fund --no-update-notifier';
  return { ...site, install: `npm install greeting --prefix . --registry ${site.url} ${quiet}` };
}
