import type { SandboxReport } from '@shared/boundary';
import type { Execution } from '@shared/execution';
import { describeSecretGrant } from '@shared/secret-grant';
import { clipText } from '../../base/output/text-boundaries';
import { SCAN_CAVEAT } from '../sandbox/direct';

const MAX_LABEL_BYTES = 120;
const MAX_LIST_BYTES = 600;

/** One short line that tells executions apart. */
export function labelOf({ description, command }: Execution): string {
  const start = (description || command).slice(0, 4 * MAX_LABEL_BYTES);
  return clipText(start.trim().replace(/\s+/g, ' '), MAX_LABEL_BYTES);
}

/** Marks a success that only the static scan watched over. */
export function scanTag({ sandbox, exit_code }: Execution): string | undefined {
  if (exit_code !== 0 || sandbox.caveat !== SCAN_CAVEAT) return undefined;
  return `[sandbox:${sandbox.tier} enforcement=partial] ok`;
}

export function describeBoundary(report: SandboxReport): string {
  const { tier, enforcement, network, grants, bypass, caveat } = report;
  if (enforcement === 'none') {
    return bypass ? 'UNCONFINED, by an approved bypass' : 'UNCONFINED, with full access';
  }
  const reach = [
    network === false
      ? 'network off'
      : `network ${network === true ? 'on' : `to ${network.join(' ')}`}`,
    ...grants.map((grant) => `${grant.access} ${grant.path}`),
    ...(report.secrets ?? []).map(describeSecretGrant),
  ];
  const strength = enforcement === 'full' ? 'confined' : 'only partly confined';
  const summary = `${strength} (${tier}, ${clipText(reach.join(', '), MAX_LIST_BYTES)})`;
  return caveat === undefined ? summary : `${summary}: ${caveat.replace(/\.$/, '')}`;
}
