import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Card } from '@shared/approval';
import type { SandboxHealth } from '@shared/boundary';
import type { PermissionRequest } from '@shared/execution';
import type { RuleAction } from '@shared/rule';
import type { Session } from '@shared/session';
import { onTestFinished } from 'vitest';
import type { Services } from '../../../base/services';
import { testServices } from '../../../testing/services';
import { Asker } from '../../approvals/asker';
import { Inbox } from '../../approvals/inbox';
import { Permissions } from '../permissions';
import type { Answer, Approval, Subject, Verdict } from '../verdict';

export type Call = Partial<Omit<Subject, 'requested' | 'session'>> & {
  session?: Partial<Session>;
  request?: Partial<PermissionRequest>;
};

function workingSandbox(): SandboxHealth {
  return {
    available: true,
    backend: 'bubblewrap',
    features: {
      unix_socket_rules: true,
      abstract_socket_scope: true,
      session_loopback: true,
      overlays: true,
      process_limit: true,
      memory_limit: true,
    },
  };
}

/** A real `Permissions` with one session in a scratch workspace. Nothing that it judges is run. */
export class World {
  readonly session: Session;
  readonly answers: Answer[] = [];
  readonly inbox: Inbox;
  private readonly asker: Asker;

  private constructor(
    readonly services: ReturnType<typeof testServices>,
    readonly health: SandboxHealth,
    readonly permissions: Permissions,
    session: Partial<Session>,
  ) {
    this.session = {
      id: 'session',
      name: 'test',
      workspace: services.scratch.workspace,
      mode: 'edits',
      tier: 'workspace-write',
      tier_pinned: false,
      paused: false,
      archived: false,
      created_at: 0,
      last_active_at: 0,
      owners: ['/root'],
      connected: true,
      withheld: [],
      ...session,
    };
    this.inbox = new Inbox(services);
    const sessions = { get: () => this.session };
    this.asker = new Asker({ services, sessions, rules: permissions.rules, inbox: this.inbox });
    onTestFinished(() => this.asker.dispose());
  }

  static async create(
    session: Partial<Session> = {},
    config: object = {},
    overrides: Partial<Services> = {},
  ): Promise<World> {
    const services = { ...testServices(config), ...overrides };
    const health = workingSandbox();
    const permissions = await Permissions.create(services, { health });
    onTestFinished(() => permissions.dispose());
    return new World(services, health, permissions, session);
  }

  /** A path under the scratch root, which holds `home`, `work` and `deck`. */
  path(name: string): string {
    return resolve(this.services.scratch.root, name);
  }

  file(name: string, content = ''): string {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o755 });
    return path;
  }

  git(...words: string[]): void {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const { workspace, env } = this.services.scratch;
    execFileSync('git', [...identity, ...words], { cwd: workspace, env, stdio: 'ignore' });
  }

  rule(action: RuleAction, ...patterns: string[]): string[] {
    const drafts = patterns.map((pattern) => ({ action, pattern, source: 'operator' as const }));
    return this.permissions.rules.add(drafts).map((rule) => rule.id);
  }

  subject(command: string, { session: changes, request, ...rest }: Call = {}): Subject {
    const session = { ...this.session, ...changes };
    const nothing = { bypass: false, network: false, read: [], write: [] };
    return {
      executionId: 'execution',
      session,
      owner: '/root',
      kind: 'bash',
      command,
      dialect: 'posix',
      cwd: session.workspace,
      tty: false,
      requested: request && { ...nothing, justification: 'It is needed.', ...request },
      env: { PATH: '/usr/bin:/bin' },
      ...rest,
    };
  }

  judge(command: string, call?: Call): Verdict {
    return this.permissions.judge(this.subject(command, call));
  }

  action(command: string, call?: Call): Verdict['action'] {
    return this.judge(command, call).action;
  }

  /** Puts the question that a command raises. Its answer arrives in `answers`. */
  ask(command: string, call?: Call): { withdraw(): void } {
    const verdict = this.judge(command, call);
    if (verdict.action !== 'ask') throw new Error(`No card: ${verdict.decision.reason}`);
    const request = this.permissions.requestFor(() => this.subject(command, call));
    return this.asker.ask(request, verdict, (answer) => this.answers.push(answer));
  }

  card(command: string, call?: Call): Card {
    this.ask(command, call);
    return this.inbox.list().at(-1) as Card;
  }

  approve(card: Card, approval: Partial<Approval> = {}): Answer | undefined {
    this.inbox.approve({ id: card.id, scope: 'once', ...approval });
    return this.answers.at(-1);
  }
}
