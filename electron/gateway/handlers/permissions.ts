import type { permissionsApi } from '@shared/api/permissions';
import { WatchdeckError } from '@shared/errors';
import type { Rule } from '@shared/rule';
import { ROOT_OWNER, type Session } from '@shared/session';
import { listClientRules } from '../../supervisor/engine/permissions/client-rule-list';
import { tightened } from '../../supervisor/engine/permissions/client-rules';
import { workspaceKey } from '../../supervisor/engine/permissions/workspace-key';
import type { OperatorFace } from '../../supervisor/faces/operator-face';
import type { Handlers } from '../rpc/api';

interface Place {
  session_id?: string;
  workspace?: string;
}

export function permissionHandlers({
  permissions,
  sessions,
}: OperatorFace): Handlers<typeof permissionsApi> {
  const { rules } = permissions;

  /** A workspace stands for the session that would be opened there. */
  function sessionAt({ session_id, workspace }: Place): Session | undefined {
    if (session_id !== undefined && workspace !== undefined) {
      throw new WatchdeckError('invalid_input', 'Give a session or a workspace, and not both.');
    }
    if (session_id !== undefined) return sessions.getOpen(session_id);
    return workspace === undefined ? undefined : { ...sessions.draft({ workspace }), id: '' };
  }

  function clientRulesAt(place: Session | undefined): Rule[] {
    if (place?.id) return listClientRules([place]);
    const isThere = ({ connected, workspace }: Session): boolean =>
      connected && workspace === (place?.workspace ?? workspace);
    return listClientRules(sessions.recent().filter(isThere));
  }

  return {
    'rules.list': (place) => {
      const session = sessionAt(place);
      return [...rules.list(session), ...clientRulesAt(session)];
    },
    'rules.add': ({ action, pattern, ...place }) => {
      const session = sessionAt(place);
      const workspace = session && place.workspace && workspaceKey(session.workspace);
      const { session_id } = place;
      const [rule] = rules.add([
        { action, pattern: pattern.trim(), source: 'operator', session_id, workspace },
      ]);
      return rule as Rule;
    },
    'rules.remove': ({ id }) => {
      const theirs = listClientRules(sessions.recent()).find((rule) => rule.id === id);
      if (theirs !== undefined) {
        const message = `Rule ${id} is ${theirs.client}'s own. Remove it from ${theirs.origin}, and start the client again.`;
        throw new WatchdeckError('rule_in_file', message);
      }
      rules.remove(id);
      return null;
    },
    'rules.explain': ({ command, ...place }) => {
      const session = sessionAt(place);
      if (session === undefined) {
        throw new WatchdeckError(
          'invalid_input',
          'Give the session or the workspace to judge it in.',
        );
      }
      return permissions.explain({
        executionId: '',
        session: tightened(session),
        owner: ROOT_OWNER,
        kind: 'bash',
        command,
        dialect: 'posix',
        cwd: session.workspace,
        tty: false,
        requested: undefined,
        env: sessions.environment(session.id),
      });
    },
  };
}
