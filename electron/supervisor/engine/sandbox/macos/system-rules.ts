// The parts of the Seatbelt profile that name no path of the user's. Of the rules that match an
// operation, the last one decides.

/** Answers about the machine. A list, because the sysctl for another process's variables has no name to deny. */
const SYSCTL_PREFIXES = [
  'hw.',
  'kern.max',
  'kern.os',
  'kern.proc.pgrp.',
  'kern.proc.pid.',
  'kern.tcsm_',
  'machdep.',
  'net.routetable.',
  'sysctl.',
];
const SYSCTL_NAMES = [
  'kern.argmax',
  'kern.bootargs',
  'kern.boottime',
  'kern.hostname',
  'kern.ngroups',
  'kern.secure_kernel',
  'kern.usrstack64',
  'kern.version',
  'security.mac.lockdown_mode_state',
  'vm.loadavg',
];

/** Users and groups, temp folders, logging, fonts and file events. None can start a program. */
const SERVICES = [
  'com.apple.bsd.dirhelper',
  'com.apple.FontObjectsServer',
  'com.apple.fonts',
  'com.apple.FSEvents',
  'com.apple.logd',
  'com.apple.PowerManagement.control',
  'com.apple.system.logger',
  'com.apple.system.notification_center',
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
];

/** Go checks certificates through these. They fetch the URLs in a certificate, which is a way out. */
const TRUST_SERVICES = ['com.apple.trustd', 'com.apple.trustd.agent'];

const NETWORK_SERVICES = [
  'com.apple.networkd',
  'com.apple.ocspd',
  'com.apple.SystemConfiguration.configd',
  'com.apple.SystemConfiguration.DNSConfiguration',
];

function filters(kind: string, values: string[]): string {
  return values.map((value) => `(${kind} "${value}")`).join(' ');
}

export const BASE_RULES = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork)',
  '(allow process-info* (target same-sandbox))',
  '(allow signal (target same-sandbox))',
  '(allow mach-priv-task-port (target same-sandbox))',
  '(allow ipc-posix-sem ipc-posix-shm)',
  '(allow user-preference-read)',
  '(allow iokit-get-properties)',
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
  `(allow sysctl-read ${filters('sysctl-name-prefix', SYSCTL_PREFIXES)} ${filters('sysctl-name', SYSCTL_NAMES)})`,
  // V8 and Java ask about the processor through calls that count as writes.
  `(allow sysctl-write ${filters('sysctl-name', ['kern.tcsm_enable', 'kern.grade_cputype'])})`,
  `(allow mach-lookup ${filters('global-name', SERVICES)})`,
  '(allow system-socket (socket-domain AF_UNIX))',
  '(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))',
  // F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file that is open only for reading.
  '(deny system-fcntl (fcntl-command 80 110))',
  // The clone of a folder would hold its hidden files under new names.
  '(deny file-clone (vnode-type DIRECTORY))',
];

const PLAIN_DEVICES = ['null', 'zero', 'random', 'urandom', 'tty', 'ptmx', 'dtracehelper'];

/** A command gets its own terminal and those that it makes, and no other of the user's. */
export const DEVICE_RULES = [
  '(deny file-write* (subpath "/dev"))',
  '(deny file-read* (regex #"^/dev/ttys"))',
  '(allow pseudo-tty)',
  `(allow file-read* file-write* file-ioctl ${filters(
    'literal',
    PLAIN_DEVICES.map((name) => `/dev/${name}`),
  )} (subpath "/dev/fd") (literal (param "TERMINAL")))`,
  '(allow file-read* file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))',
];

export const TRUST_RULE = `(allow mach-lookup ${filters('global-name', TRUST_SERVICES)})`;

export const WHOLE_NETWORK_RULES = [
  '(allow network-outbound (remote ip "*:*"))',
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
  `(allow mach-lookup ${filters('global-name', NETWORK_SERVICES)})`,
];
