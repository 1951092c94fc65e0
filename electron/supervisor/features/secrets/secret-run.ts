import { createHmac } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SecureContext } from 'node:tls';
import type { Services } from '../../base/services';
import type { LiveExecution } from '../../engine/executions/live-execution';
import { BUNDLE_VARIABLES, trustedAuthorities } from '../../engine/network/trusted-authorities';
import { makeTempFolder } from '../../engine/sandbox/session-folders';
import type { Environment } from '../../engine/sessions/environment';
import { type ExecutionKeys, JobKeys, newKeys } from './execution-keys';
import type { Provision, ProvisionContext } from './provision';
import { SecretInterceptor } from './proxy/secret-interceptor';
import type { UseLog } from './use-log';

const PLACEHOLDER_DIGITS = 32;

export interface SecretRunParts extends Pick<ProvisionContext, 'log' | 'learn'> {
  services: Pick<Services, 'places' | 'clock'>;
  /** For the programs that run outside the sandbox. */
  outsideEnv: Environment;
}

function withGitConfig(env: Environment, settings: [string, string][]): Environment {
  if (settings.length === 0) return env;
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  const count = String(first + settings.length);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: count };
}

/** What one execution holds in order to use its secrets. None of it outlasts the execution. */
export class SecretRun implements ProvisionContext {
  readonly outside: ProvisionContext['outside'];
  readonly log: UseLog;
  readonly learn: ProvisionContext['learn'];
  private readonly lifetime = new AbortController();
  private readonly jobKeys: JobKeys | undefined;
  private readonly keys: ExecutionKeys;
  /** An earlier supervisor started the job, and wrote its files. */
  private readonly isRejoined: boolean;
  private readonly files = new Set<string>();
  private interceptor: SecretInterceptor | undefined;

  constructor(
    private readonly live: LiveExecution,
    private readonly parts: SecretRunParts,
  ) {
    const { places, clock } = parts.services;
    const { durable, execution_id } = live.record;
    setMaxListeners(0, this.lifetime.signal);
    this.outside = { env: parts.outsideEnv, clock, signal: this.lifetime.signal };
    this.log = parts.log;
    this.learn = parts.learn;
    this.jobKeys = durable ? new JobKeys(places.state, execution_id) : undefined;
    const kept = this.jobKeys?.read();
    this.isRejoined = kept !== undefined;
    this.keys = kept ?? newKeys();
  }

  placeholderFor(name: string): string {
    const digest = createHmac('sha256', this.keys.seed).update(name).digest('hex');
    return `watchdeck_placeholder_${digest.slice(0, PLACEHOLDER_DIGITS)}`;
  }

  /** Straight in the temp folder and only as a new file, as commands can plant links in there. */
  writeFile(name: string, content: string): string {
    const { session_id, execution_id } = this.live.record;
    const temp = makeTempFolder(this.parts.services.places, session_id);
    const path = join(temp, `.watchdeck-${execution_id}-${name}`);
    if (!this.isRejoined) writeFileSync(path, content, { flag: 'wx', mode: 0o500 });
    this.files.add(path);
    return path;
  }

  /** Joins the provisions into the command's environment and its interceptor. */
  async open(
    provisions: readonly Provision[],
    base: Environment,
  ): Promise<{ env: Environment; interceptor: SecretInterceptor }> {
    const injections = provisions.flatMap((provision) => provision.injections ?? []);
    const authorityFiles = provisions.flatMap((provision) => provision.authorityFiles ?? []);
    const endsTls = injections.length > 0;
    const trusted = endsTls ? await trustedAuthorities(this.outside.env, authorityFiles) : [];
    const trust = endsTls ? await this.trustVariables(trusted) : {};
    this.jobKeys?.write(this.keys);
    this.interceptor = new SecretInterceptor({
      injections,
      services: new Map(provisions.flatMap((provision) => provision.services ?? [])),
      serverContext: (host): Promise<SecureContext> => this.serverContext(host),
      trusted,
      log: this.log,
    });
    const env = Object.assign({}, base, trust, ...provisions.map((provision) => provision.env));
    const gitConfig = provisions.flatMap((provision) => provision.gitConfig ?? []);
    return { env: withGitConfig(env, gitConfig), interceptor: this.interceptor };
  }

  /** Ends the helpers and the connections. A durable job's files stay, for the next supervisor. */
  abort(): void {
    this.lifetime.abort();
    this.interceptor?.close();
  }

  close(): void {
    this.abort();
    this.jobKeys?.remove();
    for (const path of this.files) rmSync(path, { force: true });
    this.log.close();
  }

  /** The library for certificates is slow to load, and most supervisors never need it. */
  private async trustVariables(trusted: readonly string[]): Promise<Environment> {
    const { createAuthority } = await import('./proxy/private-authority');
    this.keys.authority ??= await createAuthority(this.live.record.execution_id);
    const certificates = [this.keys.authority.certificate, ...trusted];
    const bundle = this.writeFile('authorities.pem', `${certificates.join('\n')}\n`);
    const names = [...BUNDLE_VARIABLES, 'NODE_EXTRA_CA_CERTS'];
    return Object.fromEntries(names.map((name) => [name, bundle]));
  }

  private async serverContext(host: string): Promise<SecureContext> {
    const { serverContext } = await import('./proxy/private-authority');
    if (this.keys.authority === undefined) throw new Error('This command ends no TLS.');
    return serverContext(this.keys.authority, host);
  }
}
