/** One profile for Electron serves Chromium's sandbox and bubblewrap, which inherits it. */
export function appArmorFix(electron: string): string {
  return [
    'Let Watchdeck use user namespaces with an AppArmor profile, as Ubuntu 24.04 and later require. It covers the window and bubblewrap. Then quit Watchdeck and start it again:',
    '',
    "sudo tee /etc/apparmor.d/watchdeck-local <<'EOF'",
    'abi <abi/4.0>,',
    'include <tunables/global>',
    `profile watchdeck-local "${electron}" flags=(unconfined) {`,
    '  userns,',
    '}',
    'EOF',
    'sudo apparmor_parser -r /etc/apparmor.d/watchdeck-local',
  ].join('\n');
}
