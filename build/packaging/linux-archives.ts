// electron-builder's own deb and tar.gz targets download tools. These use the system's.
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { NOTICES_FILE } from '../bundling/licence-notices';
import { runQuietly } from '../setup/programs';
import { DEB_DEPENDENCIES, DESKTOP_KEYS, iconFile, packagingFile } from './builder-config';
import type { Manifest } from './manifest';

const INSTALL_FOLDER = '/opt/Watchdeck';

function writeFields(path: string, fields: object, separator: string, heading = ''): void {
  const lines = Object.entries(fields).map(([key, value]) => `${key}${separator}${value}\n`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, heading + lines.join(''));
}

function addDesktopEntry(tree: string, manifest: Manifest): void {
  const entry = {
    Type: 'Application',
    Name: manifest.productName,
    Comment: manifest.description,
    Exec: `${INSTALL_FOLDER}/watchdeck`,
    Icon: 'watchdeck',
    Terminal: false,
    Categories: 'Development;',
    ...DESKTOP_KEYS,
  };
  const path = join(tree, 'usr/share/applications', manifest.desktopName);
  writeFields(path, entry, '=', '[Desktop Entry]\n');
  for (const png of readdirSync(iconFile('linux'))) {
    const folder = join(tree, 'usr/share/icons/hicolor', basename(png, '.png'), 'apps');
    cpSync(iconFile(`linux/${png}`), join(folder, 'watchdeck.png'));
  }
}

async function addControlFiles(tree: string, manifest: Manifest): Promise<void> {
  const control = {
    Package: manifest.name,
    Version: manifest.version,
    Architecture: (await runQuietly(['dpkg', '--print-architecture'])).trim(),
    Maintainer: manifest.author,
    'Installed-Size': Number.parseInt(await runQuietly(['du', '-sk', tree]), 10),
    Depends: DEB_DEPENDENCIES.join(', '),
    Section: 'devel',
    Priority: 'optional',
    Description: manifest.description,
  };
  writeFields(join(tree, 'DEBIAN/control'), control, ': ');
  for (const script of ['postinst', 'postrm']) {
    cpSync(packagingFile(`linux/${script}`), join(tree, 'DEBIAN', script));
  }
}

/** Builds the deb's file tree in the new folder `tree`, and packs it into `file`. */
export async function makeDeb(
  app: string,
  manifest: Manifest,
  tree: string,
  file: string,
): Promise<void> {
  cpSync(app, join(tree, INSTALL_FOLDER), { recursive: true, verbatimSymlinks: true });
  const documents = join(tree, 'usr/share/doc/watchdeck');
  cpSync(join(app, 'resources/app/LICENSE'), join(documents, 'copyright'));
  cpSync(join(app, 'resources/app/out', NOTICES_FILE), join(documents, NOTICES_FILE));
  addDesktopEntry(tree, manifest);
  await addControlFiles(tree, manifest);
  await runQuietly(['chmod', '-R', 'u=rwX,go=rX', tree]);
  await runQuietly(['dpkg-deb', '--root-owner-group', '-Zgzip', '-z6', '--build', tree, file]);
}

/** The archive unpacks to one folder, `watchdeck`. */
export async function makeTarball(app: string, file: string): Promise<void> {
  const ownership = ['--owner=0', '--group=0', '--mode=u=rwX,go=rX'];
  const rename = '--transform=flags=rh;s,^\\.,watchdeck,';
  await runQuietly(['tar', '-czf', file, ...ownership, rename, '-C', app, '.']);
}
