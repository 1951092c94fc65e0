import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { messageOf } from '@shared/errors';
import { z } from 'zod';
import { expandHome } from '../../base/config/fields';
import { parseYaml, readYamlText } from '../../base/config/yaml-file';
import { Emitter } from '../../base/runtime/emitter';
import type { Services } from '../../base/services';

const ALERT_ID = 'policy-file';
const POLL_MS = 500;

const names = z
  .array(z.string().regex(/^[\w@%+:,./-]{1,200}$/, 'give the name of one command, such as curl'))
  .default([]);
const policySchema = z.strictObject({
  allow: names,
  deny: names,
  /** `deny` makes `allow` the only commands that run. */
  unlisted: z.enum(['default', 'deny']).default('default'),
  description: z.string().optional(),
});
export type Policy = z.output<typeof policySchema>;

const NO_POLICY = policySchema.parse({});

/** Unlike `config.yml`, it may not be missing: whoever named it counts on its denials. */
function readPolicy(path: string): Policy {
  if (!existsSync(path)) throw new Error(`${path} does not exist`);
  // YAML takes JSON as it is.
  return parseYaml(path, readYamlText(path), policySchema);
}

/** The file that `policy_file` names. While it is invalid, its last good content stays in force. */
export class PolicyFile {
  readonly changed = new Emitter();
  current = NO_POLICY;
  /** False while the named file has never been read, so that its denials are unknown. */
  trusted = true;
  path: string | undefined;
  private readonly stopFollowing: () => void;

  constructor(private readonly services: Pick<Services, 'config' | 'places' | 'alerts'>) {
    this.stopFollowing = services.config.changed.on(() => this.follow());
    this.follow();
  }

  dispose(): void {
    this.stopFollowing();
    if (this.path !== undefined) unwatchFile(this.path, this.reload);
  }

  private follow(): void {
    const named = this.services.config.current.policy_file;
    const path = named === undefined ? undefined : expandHome(named, this.services.places.home);
    if (path === this.path) return;
    if (this.path !== undefined) unwatchFile(this.path, this.reload);
    if (path !== undefined) watchFile(path, { interval: POLL_MS, persistent: false }, this.reload);
    this.path = path;
    this.trusted = false;
    this.reload();
  }

  private readonly reload = (): void => {
    try {
      this.current = this.path === undefined ? NO_POLICY : readPolicy(this.path);
      this.trusted = true;
      this.services.alerts.clear(ALERT_ID);
    } catch (error) {
      const effect = this.trusted ? 'Its last good version holds' : 'Every command needs a card';
      const text = `The policy file cannot be used: ${messageOf(error)}. ${effect} until it is mended.`;
      this.services.alerts.raise({ id: ALERT_ID, severity: 'error', text });
    }
    this.changed.emit();
  };
}
