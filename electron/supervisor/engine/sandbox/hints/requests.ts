export function grantRequest(permissions: object): string {
  return `If it is still needed, check what already took effect, then make a new call with sandbox_permissions="with_additional_permissions", additional_permissions=${JSON.stringify(permissions)} and a justification.`;
}

export const BYPASS_REQUEST =
  'make a new call with sandbox_permissions="require_escalated" and a justification.';

export function pathRequest(access: 'read' | 'write', path: string): string {
  return grantRequest({ file_system: { [access]: [path] } });
}
