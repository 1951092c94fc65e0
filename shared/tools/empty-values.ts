import { permissionFields } from './permission-fields';

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isBlank(value: unknown): boolean {
  const isEmptyList = Array.isArray(value) && value.length === 0;
  return value === null || value === false || value === '' || isEmptyList;
}

/** Permission fields go three deep, and anything deeper is left for the schema to refuse. */
function withoutBlanks(value: unknown, depth = 2): unknown {
  if (!isRecord(value) || depth === 0) return value;
  const entries = Object.entries(value).filter(([, entry]) => !isBlank(entry));
  return Object.fromEntries(entries.map(([key, entry]) => [key, withoutBlanks(entry, depth - 1)]));
}

/**
 * Models fill in fields that they mean to leave out. `null` counts as omitted everywhere, and in
 * the permission fields so do `false`, `""` and `[]`.
 */
export function withoutEmptyValues(input: unknown): unknown {
  if (!isRecord(input)) return input ?? {};
  const kept: [string, unknown][] = [];
  for (const [key, value] of Object.entries(input)) {
    const isPermission = Object.hasOwn(permissionFields, key);
    if (value === null || (isPermission && isBlank(value))) continue;
    kept.push([key, isPermission ? withoutBlanks(value) : value]);
  }
  return Object.fromEntries(kept);
}
