import { messageOf, WatchdeckError } from '@shared/errors';
import type { Hint } from '@shared/execution';
import type { SecretGrant } from '@shared/secret-grant';
import type { LaunchSpec } from '../../base/process/launch-spec';
import { log } from '../../base/runtime/log';
import type { Services } from '../../base/services';
import type { Approvals } from '../../engine/approvals/approvals';
import type { LiveExecution } from '../../engine/executions/live-execution';
import type { ExecutionStep } from '../../engine/executions/steps';
import type { PreparedStep } from '../../engine/launch/launch';
import type { Network } from '../../engine/network/network';
import type { Case } from '../../engine/permissions/case';
import type { SecretNeeds } from '../../engine/permissions/secret-needs';
import type { Environment } from '../../engine/sessions/environment';
import type { Sessions } from '../../engine/sessions/sessions';
import { gitGrants, provideGit } from './git/git-grants';
import { summarizePush } from './git/push-summary';
import { KnownValues } from './known-values';
import { ghGrants, provideGh } from './logins/gh';
import { npmGrants, provideNpm } from './logins/npm';
import { grantOf, isCurrent, provideNamed } from './named-secrets';
import { outsideEnvironment } from './outside-program';
import type { Provision } from './provision';
import { SecretRun } from './secret-run';
import { SecretStore } from './store/secret-store';
import { UseLog } from './use-log';

export interface SecretsParts {
  services: Services;
  sessions: Sessions;
  approvals: Approvals;
  network: Pick<Network, 'interceptors' | 'hasLoopbacks'>;
  loginEnvironment: Environment;
}

/** Lets commands use credentials that they cannot read. Its launch step comes before the network's. */
export class Secrets implements ExecutionStep {
  readonly store: SecretStore;
  readonly needs: SecretNeeds;
  private readonly known: KnownValues;
  private readonly runs = new Set<SecretRun>();

  constructor(private readonly parts: SecretsParts) {
    const { services, loginEnvironment } = parts;
    const { masker, clock } = services;
    const outside = { env: outsideEnvironment(loginEnvironment, []), clock };
    this.store = new SecretStore(services, outside, (value) => masker.learn(value));
    this.known = new KnownValues(masker);
    this.needs = {
      named: (names): SecretGrant[] => names.map((name) => grantOf(this.store.get(name))),
      implied: (facts): SecretGrant[] => this.impliedBy(facts),
      stillExists: (grant): boolean => grant.kind !== 'named' || isCurrent(grant, this.store),
      describePush: ({ gitPlan, subject }): ReturnType<SecretNeeds['describePush']> =>
        summarizePush(
          gitPlan,
          outsideEnvironment(subject.env, this.writableBy(subject.session.workspace)),
        ),
    };
    this.learnAtStart();
  }

  async prepare(live: LiveExecution, { env }: Pick<LaunchSpec, 'env'>): Promise<PreparedStep> {
    const { sessions, network } = this.parts;
    const { session_id, execution_id, cwd, command } = live.record;
    this.known.learnVariables(sessions.wholeEnvironment(session_id));
    this.known.learnFiles(sessions.get(session_id).workspace, cwd, command);
    const { grants, confinement } = live.authority;
    if (!grants.secrets?.length) return {};
    if (confinement === 'kernel' && !network.hasLoopbacks) {
      throw new WatchdeckError('unsupported', 'Only on Linux can a confined command use a secret.');
    }
    const run = this.startRun(live);
    const finish = async (): Promise<Hint[]> => {
      network.interceptors.delete(execution_id);
      this.runs.delete(run);
      run.close();
      return [];
    };
    // A command that is stopped while a helper hangs has no step to finish yet.
    void live.finished.then(() => run.abort());
    try {
      const opened = await run.open(await this.provide(grants.secrets, live, run), env);
      network.interceptors.set(execution_id, opened.interceptor);
      return { changes: { env: opened.env }, finish };
    } catch (error) {
      await finish();
      throw new Error(this.parts.services.masker.maskText(messageOf(error)));
    }
  }

  async rejoin(job: LiveExecution): Promise<PreparedStep> {
    return this.prepare(job, { env: {} }).catch((error: unknown) => {
      const text = `Its secrets could not be opened again after a restart. ${messageOf(error)}`;
      job.amend({ hints: [...job.record.hints, { kind: 'secret', text }] });
      return {};
    });
  }

  dispose(): void {
    for (const run of this.runs) run.abort();
  }

  /** Output from before a restart can be read before any command runs. */
  private learnAtStart(): void {
    const { sessions, loginEnvironment } = this.parts;
    this.known.learnVariables(loginEnvironment);
    for (const { id, workspace } of sessions.recent().filter(({ id }) => sessions.isOpen(id))) {
      this.known.learnVariables(sessions.environment(id));
      this.known.learnFiles(workspace);
    }
    this.store.announceValues().catch((error: unknown) => log.warn(messageOf(error)));
  }

  private impliedBy(facts: Case): SecretGrant[] {
    const { session, requested } = facts.subject;
    // Nobody may be there to answer for a task, which has the network that the operator gave it.
    const isUnattended = session.task !== undefined && Boolean(requested?.network);
    if (session.tier === 'read-only' || isUnattended || !this.parts.network.hasLoopbacks) return [];
    const { sessions } = this.parts;
    const env = sessions.isOpen(session.id)
      ? sessions.wholeEnvironment(session.id)
      : facts.subject.env;
    const ofTools = facts.steps.flatMap((step) => [
      ...ghGrants(step, env, facts.home),
      ...npmGrants(step, env, facts.home),
    ]);
    return [...gitGrants(facts), ...ofTools];
  }

  private writableBy(workspace: string): string[] {
    return [workspace, this.parts.services.places.cache];
  }

  private startRun(live: LiveExecution): SecretRun {
    const { services, sessions, approvals } = this.parts;
    const { masker } = services;
    const { id, workspace } = sessions.get(live.record.session_id);
    const run = new SecretRun(live, {
      services,
      outsideEnv: outsideEnvironment(sessions.wholeEnvironment(id), this.writableBy(workspace)),
      log: new UseLog(live, approvals, (text) => masker.maskText(text)),
      learn: (value): void => masker.learn(value),
    });
    this.runs.add(run);
    return run;
  }

  private async provide(
    grants: readonly SecretGrant[],
    { record: { command, cwd } }: LiveExecution,
    run: SecretRun,
  ): Promise<Provision[]> {
    const { home } = this.parts.services.places;
    const provisions = await provideGit(grants, { command, cwd, home }, run);
    for (const grant of grants) {
      if (grant.kind === 'named') provisions.push(await provideNamed(grant, this.store, run));
      if (grant.kind === 'gh') provisions.push(await provideGh(grant, run));
      if (grant.kind === 'npm') provisions.push(provideNpm(grant, home, run));
    }
    return provisions;
  }
}
