import type { Hint } from '@shared/execution';
import { entryAt, isWithin, realPathOf } from '../real-path';
import type { Failure } from './failure';
import { makeHint } from './hint';
import { BYPASS_REQUEST } from './requests';

const SSH_OWNERSHIP_ERROR = /Bad owner or permissions on (\/\S+)/;

/** Whether the sandbox can be why OpenSSH refuses this file, and not the file's own owner or mode. */
function isSystemConfiguration(file: string): boolean {
  const stats = entryAt(realPathOf(file));
  const isRootsAlone = stats?.uid === 0 && (stats.mode & 0o022) === 0;
  return isRootsAlone || isWithin(file, '/etc/ssh');
}

export function sshOwnershipHint({ output }: Failure): Hint | undefined {
  const file = SSH_OWNERSHIP_ERROR.exec(output)?.[1];
  if (!file || !isSystemConfiguration(file)) return undefined;
  return makeHint(
    'ssh_ownership',
    `OpenSSH refused the owner of ${file}. In the sandbox's user namespace, root's files seem to belong to the overflow user (often 65534), and no network or path grant changes that.`,
    `The file may also be wrongly owned on the host, so compare its owner there and here. \`ssh -G HOST\` shows the failure with no connection. Leave the file and OpenSSH's check as they are: \`ssh -F\` and chmod only hide the cause. If the sandbox is the cause and you still need ssh, check what already took effect, then ${BYPASS_REQUEST} Give the mismatch as the reason. That approval covers one call.`,
  );
}
