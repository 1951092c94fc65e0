import type { SandboxHealth } from '@shared/boundary';
import { appArmorFix } from '../../../base/runtime/apparmor';

type Problem = NonNullable<SandboxHealth['problem']>;

export const BWRAP_MISSING: Problem = {
  cause: 'bubblewrap is not installed: there is no bwrap on the PATH.',
  fix: 'Install it with `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or `sudo pacman -S bubblewrap`.',
};

/** Turns what a failed trial printed into a cause and a fix. */
export function diagnose(complaint: string, bwrap: string): Problem {
  const problem = (cause: string, fix: string): Problem => ({
    cause: `${cause} (${complaint})`,
    fix,
  });
  if (/RTM_NEW(ADDR|LINK)|setting up uid map/.test(complaint)) {
    return problem(
      'AppArmor denies bubblewrap the rights of a user namespace',
      appArmorFix(process.execPath),
    );
  }
  if (/new namespace|user namespace|max_\w+_namespaces/i.test(complaint)) {
    return problem(
      'This system does not allow user namespaces',
      'Run `sudo sysctl user.max_user_namespaces=15000`, and on older Debian `sudo sysctl kernel.unprivileged_userns_clone=1`. A container needs a seccomp profile that allows `unshare`.',
    );
  }
  if (/mount proc|make \/ slave|pivot_root/.test(complaint)) {
    return problem(
      'This container does not let bubblewrap mount',
      'Start it with `--security-opt systempaths=unconfined --security-opt apparmor=unconfined`, or run Watchdeck on the host.',
    );
  }
  if (/Unknown option/.test(complaint)) {
    return problem('This bubblewrap is too old', 'Install bubblewrap 0.4 or later.');
  }
  if (/init/.test(complaint)) {
    return problem(
      "Watchdeck's init does not run",
      'Install Watchdeck again. In a checkout, `npm run build` compiles the init.',
    );
  }
  return problem(
    'bubblewrap failed a trial run',
    `Run \`${bwrap} --unshare-all --ro-bind / / true\` and mend what it reports.`,
  );
}
