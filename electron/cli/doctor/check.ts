import { printable } from '../report';

/** One finding of `watchdeck doctor`. */
export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'error';
  detail: string;
  fix?: string;
}

const MARKS: Record<Check['status'], string> = { ok: 'ok  ', warning: 'warn', error: 'FAIL' };

function describeCheck({ name, status, detail, fix }: Check): string {
  const line = `${MARKS[status]}  ${name}: ${printable(detail)}`;
  return fix === undefined ? line : `${line}\n${fix.replace(/^/gm, '      ')}`;
}

export function describeChecks(checks: Check[]): string {
  return checks.map(describeCheck).join('\n');
}
