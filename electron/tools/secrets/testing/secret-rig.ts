import { execFileSync, spawnSync } from 'node:child_process';
import type { RequestListener } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { makeCertificate } from '../../../supervisor/engine/network/testing/certificate';
import { startSite } from '../../../supervisor/engine/network/testing/sites';
import { Rig, type RigOptions } from '../../testing/rig';

export const VALUE = 'made-up-Value-7f3a9c1e';
export const ADDRESS = '127.0.0.2';

/** A rig whose user trusts one made-up server, and in which no name resolves. */
export async function startSecretRig(options: RigOptions = {}) {
  const rig = await Rig.start({ resolver: async () => [], ...options });
  const { scratch } = rig;
  const certificate = makeCertificate(scratch.root, ADDRESS);
  let env: Record<string, string> = { ...scratch.env, SSL_CERT_FILE: certificate.path };
  const setEnv = (more: Record<string, string>) => {
    env = { ...env, ...more };
    rig.supervisor.sessions.setEnvironment(rig.sessionId as string, env);
  };
  setEnv({});
  return {
    rig,
    scratch,
    setEnv,
    /** Runs a script as the user, outside the sandbox. */
    sh: (script: string) =>
      execFileSync('bash', ['-ec', script], {
        cwd: scratch.workspace,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    async site(handler: RequestListener, shown = certificate) {
      const site = await startSite(ADDRESS, handler, { certificate: shown });
      onTestFinished(site.close);
      return site;
    },
    /** Runs a command whose one card is allowed. */
    async allowed(command: string, input: object = {}, scope: 'once' | 'workspace' = 'once') {
      const call = rig.bash(command, input);
      const card = await rig.nextCard();
      await rig.operator('approvals.approve', { id: card.id, scope });
      return { card, result: await call };
    },
    async uses(execution_id: string) {
      const decisions = rig.supervisor.approvals.decisionsOn(execution_id);
      return decisions
        .filter(({ action }) => action?.kind === 'use_secret')
        .map(({ reason }) => reason);
    },
    /** Searches the database, the spools, the log, the temp folders and the workspace. */
    expectNowhere(...values: string[]) {
      const patterns = values.flatMap((value) => ['-e', value]);
      const folders = [scratch.env.WATCHDECK_HOME, scratch.workspace];
      const found = spawnSync('grep', ['-rlF', '--exclude=secrets.json', ...patterns, ...folders]);
      expect({ files: found.stdout.toString(), status: found.status }).toEqual({
        files: '',
        status: 1,
      });
    },
  };
}
export type SecretRig = Awaited<ReturnType<typeof startSecretRig>>;
