import type { Decision } from '../approval';
import { revealHiddenCharacters } from '../display/hidden-characters';
import type { AuditRecord } from './record';

export const AUDIT_FORMATS = ['jsonl', 'csv'] as const;
export type AuditFormat = (typeof AUDIT_FORMATS)[number];

type Cell = string | number | boolean | undefined;

/** What a spreadsheet would take for a formula, a number, a date or a truth value. */
const INTERPRETED = /^\s*(?:[=+\-@＝＋－＠'\t]|[$(.]?\d|(?:true|false)\s*$)/i;
/** Tells a spreadsheet that the file is UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

function timeOf(at: number | undefined): string | undefined {
  return at === undefined ? undefined : new Date(at).toISOString();
}

function networkOf(network: boolean | string[]): string {
  if (Array.isArray(network)) return network.join(' ');
  return network ? 'on' : 'off';
}

function askedFor({ requested }: AuditRecord): string {
  if (requested === undefined) return '';
  const reach = [
    requested.bypass && 'bypass',
    requested.network !== false && `network ${networkOf(requested.network)}`,
    ...requested.read.map((path) => `read ${path}`),
    ...requested.write.map((path) => `write ${path}`),
    ...(requested.secrets ?? []).map((name) => `secret ${name}`),
  ];
  return reach.filter(Boolean).join('\n');
}

export function describeDecision({ at, verdict, by, scope, reason, note }: Decision): string {
  const details = [scope && `(${scope})`, reason, note && `Note: ${note}`].filter(Boolean);
  return `${verdict} by ${by} at ${timeOf(at)}: ${details.join(' ')}`;
}

/** Times are Watchdeck's own text, and are left for a spreadsheet to read as times. */
const TIME_COLUMNS = ['created_at', 'started_at', 'finished_at'] as const;

const COLUMNS: Record<string, (record: AuditRecord) => Cell> = {
  execution_id: (record) => record.execution_id,
  session_id: (record) => record.session_id,
  session_name: (record) => record.session_name,
  workspace: (record) => record.workspace,
  owner: (record) => record.owner,
  kind: (record) => record.kind,
  command: (record) => record.command,
  description: (record) => record.description,
  cwd: (record) => record.cwd,
  requested: askedFor,
  justification: (record) => record.requested?.justification,
  decided_by: (record) => record.decisions.findLast(({ verdict }) => verdict !== 'ask')?.by,
  decisions: (record) => record.decisions.map(describeDecision).join('\n'),
  tier: (record) => record.sandbox.tier,
  enforcement: (record) => record.sandbox.enforcement,
  bypass: (record) => record.sandbox.bypass === true,
  network: (record) => networkOf(record.sandbox.network),
  grants: ({ sandbox }) => sandbox.grants.map(({ access, path }) => `${access} ${path}`).join('\n'),
  hosts: ({ hosts }) =>
    hosts?.map((to) => (to.allowed ? to.host : `${to.host} (refused)`)).join('\n'),
  state: (record) => record.state,
  ending: (record) => record.ending,
  exit_code: (record) => record.exit_code,
  signal: (record) => record.signal,
  outcome: (record) => record.outcome,
  diagnostic: (record) => record.diagnostic,
  wall_ms: (record) => record.wall_ms,
  output_bytes: (record) => record.output_bytes,
  output_removed: (record) => record.output_removed === true,
  artifact: (record) => record.artifact,
  undos: ({ undos }) => undos?.map(({ undo_id, at }) => `${undo_id} at ${timeOf(at)}`).join('\n'),
};

export function csvCell(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = revealHiddenCharacters(value);
  return `"${INTERPRETED.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

/** JSON leaves these as they are, and a terminal or an editor would act on them. */
function escapeHidden(json: string): string {
  return json.replace(/[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function formatOfFile(path: string): AuditFormat {
  return path.toLowerCase().endsWith('.csv') ? 'csv' : 'jsonl';
}

export function csvHeader(columns: string[]): string {
  return `${BYTE_ORDER_MARK}${columns.join(',')}\r\n`;
}

export function jsonLine(record: object): string {
  return `${escapeHidden(JSON.stringify(record))}\n`;
}

export function auditHeader(format: AuditFormat): string {
  if (format === 'jsonl') return '';
  return csvHeader([...TIME_COLUMNS, ...Object.keys(COLUMNS)]);
}

export function auditLine(record: AuditRecord, format: AuditFormat): string {
  if (format === 'jsonl') return jsonLine(record);
  const times = TIME_COLUMNS.map((column) => timeOf(record[column]) ?? '');
  const cells = Object.values(COLUMNS).map((read) => csvCell(read(record)));
  return `${[...times, ...cells].join(',')}\r\n`;
}
