/** `run` is for every user of the app, `build` for compiling its native parts, `test` for tests. */
export type Purpose = 'run' | 'build' | 'test';

/** How set-up sees that a package is there. */
export type Evidence = { program: string } | { library: string } | { succeeds: string };

export interface SystemPackage {
  evidence: Evidence;
  apt: string;
  dnf: string;
  pacman: string;
}

function program(name: string, apt = name, dnf = apt, pacman = dnf): SystemPackage {
  return { evidence: { program: name }, apt, dnf, pacman };
}

function library(name: string, apt: string, dnf: string, pacman = dnf): SystemPackage {
  return { evidence: { library: name }, apt, dnf, pacman };
}

function check(script: string, apt: string, dnf: string, pacman = dnf): SystemPackage {
  return { evidence: { succeeds: script }, apt, dnf, pacman };
}

/** Every Linux package that Watchdeck needs. The `run` ones are also the deb's dependencies. */
export const SYSTEM_PACKAGES: Record<Purpose, SystemPackage[]> = {
  run: [
    program('bwrap', 'bubblewrap'),
    library('libgtk-3.so.0', 'libgtk-3-0', 'gtk3'),
    library('libnss3.so', 'libnss3', 'nss'),
    library('libasound.so.2', 'libasound2', 'alsa-lib'),
    library('libgbm.so.1', 'libgbm1', 'mesa-libgbm', 'mesa'),
    library('libudev.so.1', 'libudev1', 'systemd-libs'),
    library('libnotify.so.4', 'libnotify4', 'libnotify'),
  ],
  build: [
    program('cc', 'gcc'),
    program('g++', 'g++', 'gcc-c++', 'gcc'),
    program('make'),
    program('python3', 'python3', 'python3', 'python'),
    check('test -f "$(cc -print-file-name=libc.a)"', 'libc6-dev', 'glibc-static', 'glibc'),
  ],
  test: [
    program('xvfb-run', 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'),
    program('xauth', 'xauth', 'xorg-x11-xauth', 'xorg-xauth'),
    program('xwininfo', 'x11-utils', 'xwininfo', 'xorg-xwininfo'),
    program('rg', 'ripgrep'),
    program('git'),
    program('curl'),
    program('socat'),
    program('tmux'),
    program('lsof'),
    program('ps', 'procps', 'procps-ng'),
    program('ip', 'iproute2', 'iproute', 'iproute2'),
    program('setpriv', 'util-linux'),
    program('gh', 'gh', 'gh', 'github-cli'),
    program('gpg', 'gnupg', 'gnupg2', 'gnupg'),
    program('openssl'),
    program('secret-tool', 'libsecret-tools', 'libsecret'),
    program('gnome-keyring-daemon', 'gnome-keyring'),
    program('dbus-daemon', 'dbus', 'dbus-daemon', 'dbus'),
    program('emacs', 'emacs-nox'),
    program('ssh', 'openssh-client', 'openssh-clients', 'openssh'),
    program('sshd', 'openssh-server', 'openssh-server', 'openssh'),
    check('/usr/bin/python3 -c "import ensurepip"', 'python3-venv', 'python3', 'python'),
  ],
};
