import { join } from 'node:path';
import type { Configuration, FileSet } from 'electron-builder';
import { installationRoot } from '../../electron/supervisor/base/runtime/installation';
import { SYSTEM_PACKAGES } from '../setup/system-package-list';
import { aptAlternatives } from '../setup/system-packages';

export const DEB_DEPENDENCIES: string[] = SYSTEM_PACKAGES.run.map(aptAlternatives);
export const DESKTOP_KEYS = { Keywords: 'agent;sandbox;shell;', StartupWMClass: 'watchdeck' };

export function packagingFile(name: string): string {
  return join(installationRoot, 'build', 'packaging', name);
}

export function iconFile(name: string): string {
  return join(installationRoot, 'build', 'icons', 'generated', name);
}

function placed(name: string, to: string): FileSet {
  return { from: packagingFile(name), to };
}

/** Sources of native modules, and binaries for other machines. */
const UNUSED_FILES = [
  '!node_modules/{better-sqlite3,node-pty}/{deps,src,third_party}',
  `!node_modules/{better-sqlite3,node-pty}/prebuilds/!(${process.platform}-${process.arch}*)`,
  '!**/*.map',
];

/** macOS shows only a signed app's notifications, so with no certificate it is signed ad hoc. */
function macSigning(env: NodeJS.ProcessEnv): Configuration['mac'] {
  // The hardened runtime would refuse the libraries of an app that has no team.
  return env.CSC_LINK || env.CSC_NAME ? {} : { identity: '-', hardenedRuntime: false };
}

/** Native parts are compiled by set-up, so each platform's package is made on that platform. */
export const builderConfig: Configuration = {
  appId: 'app.watchdeck',
  // The init, ripgrep and the helper processes must be real files that other programs can run.
  asar: false,
  npmRebuild: false,
  publish: null,
  files: ['out/**', 'LICENSE', ...UNUSED_FILES],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in.
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',

  linux: {
    target: ['AppImage', 'deb'],
    executableName: 'watchdeck',
    category: 'Development',
    maintainer: 'Watchdeck contributors',
    icon: iconFile('linux'),
    desktop: { entry: DESKTOP_KEYS },
    extraFiles: [placed('watchdeck.sh', 'bin/watchdeck')],
    extraResources: [placed('linux/apparmor-profile', 'apparmor-profile')],
  },
  deb: {
    depends: DEB_DEPENDENCIES,
    packageCategory: 'devel',
    appArmorProfile: packagingFile('linux/apparmor-profile'),
    afterInstall: packagingFile('linux/postinst'),
    afterRemove: packagingFile('linux/postrm'),
  },

  mac: {
    target: 'dmg',
    ...macSigning(process.env),
    category: 'public.app-category.developer-tools',
    icon: iconFile('app.icns'),
    extraResources: [placed('watchdeck.sh', 'bin/watchdeck')],
  },

  win: {
    target: 'nsis',
    icon: iconFile('app.ico'),
    extraFiles: [placed('windows/watchdeck.cmd', 'bin/watchdeck.cmd')],
    extraResources: [placed('windows/user-path.ps1', 'user-path.ps1')],
  },
  nsis: { include: packagingFile('windows/installer.nsh') },
};
