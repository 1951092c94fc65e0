import type { Command } from 'commander';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import type { Check } from '../doctor/check';
import { examineInstallation } from '../doctor/installation';
import { type JsonOption, jsonOption, printable, report } from '../report';

const MARKS: Record<Check['status'], string> = { ok: 'ok  ', warning: 'warn', error: 'FAIL' };

function describeCheck({ name, status, detail, fix }: Check): string {
  const line = `${MARKS[status]}  ${name}: ${printable(detail)}`;
  return fix === undefined ? line : `${line}\n${fix.replace(/^/gm, '      ')}`;
}

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check confinement, clients and storage, and say how to mend each')
    .addOption(jsonOption())
    .action(async (options: JsonOption) => {
      const findings = await examineInstallation(resolvePlaces());
      const ok = findings.checks.every((check) => check.status !== 'error');
      report(options, { ok, ...findings }, ({ checks }) => checks.map(describeCheck).join('\n'));
      if (!ok) process.exitCode = 1;
    });
}
