import { resolve } from 'node:path';
import type { Command } from 'commander';
import { writeWholeFile } from '../../gateway/whole-file';
import { resolvePlaces } from '../../supervisor/base/runtime/places';
import { bugReport } from '../doctor/bug-report';
import { describeChecks } from '../doctor/check';
import { examineInstallation } from '../doctor/installation';
import { type JsonOption, jsonOption, printable, report } from '../report';

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check confinement, clients and storage, and say how to mend each')
    .option(
      '--report [file]',
      'also write versions, checks and the log to one file for a bug report',
    )
    .addOption(jsonOption())
    .action(async (options: JsonOption & { report?: string | true }) => {
      const findings = await examineInstallation(resolvePlaces());
      const ok = findings.checks.every((check) => check.status !== 'error');
      const file = options.report === true ? 'watchdeck-report.txt' : options.report;
      const path = file === undefined ? undefined : resolve(file);
      if (path) await writeWholeFile(path, bugReport(findings), 0o600);
      report(options, { ok, ...findings, report: path }, ({ checks }) => describeChecks(checks));
      if (path && !options.json) {
        console.log(
          `\nWrote ${printable(path)}. Read it before you share it: only recognized secrets are masked.`,
        );
      }
      if (!ok) process.exitCode = 1;
    });
}
