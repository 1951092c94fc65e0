import { pipeline } from 'node:stream/promises';
import { AUDIT_FORMATS, type AuditFormat, formatOfFile } from '@shared/audit/formats';
import { auditTrail } from '@shared/audit/trail';
import { turnTrail } from '@shared/audit/turn-trail';
import { type Command, Option } from 'commander';
import { writeWholeFile } from '../../gateway/whole-file';
import { asOperator } from '../connections';
import { type FilterOptions, filterOf, withFilterOptions } from '../history-options';
import type { JsonOption } from '../report';

interface ExportOptions extends FilterOptions, JsonOption {
  format?: AuditFormat;
  out?: string;
}

/** Joins JSON Lines into the one array that `--json` means everywhere. */
async function* asArray(pages: AsyncIterable<string>): AsyncGenerator<string> {
  let separator = '[\n';
  for await (const page of pages) {
    if (page === '') continue;
    yield separator + page.trimEnd().replaceAll('\n', ',\n');
    separator = ',\n';
  }
  yield separator === '[\n' ? '[]\n' : '\n]\n';
}

export function registerExport(program: Command): void {
  const formats = new Option('--format <format>', 'by default jsonl, or csv for a file named so');
  withFilterOptions(program.command('export'))
    .description('write the audit trail, newest first, with recognizable secrets masked')
    .addOption(formats.choices(AUDIT_FORMATS))
    .addOption(new Option('--json', 'write one JSON array').conflicts('format'))
    .option('-o, --out <file>', 'write this file, and not standard output')
    .action((options: ExportOptions) =>
      asOperator((link) => {
        const { out, json } = options;
        const format = json ? 'jsonl' : (options.format ?? formatOfFile(out ?? ''));
        const trail = (options.turns ? turnTrail : auditTrail)(link, filterOf(options), format);
        const text = json ? asArray(trail) : trail;
        if (out !== undefined) return writeWholeFile(out, text, 0o600);
        return pipeline(text, process.stdout, { end: false });
      }),
    );
}
