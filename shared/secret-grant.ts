import { z } from 'zod';

/** What a secret is added to. With no methods or no paths, any will do. */
export const secretScopeSchema = z.object({
  hosts: z.array(z.string()),
  methods: z.array(z.string()).optional(),
  /** Each stands for that path and all under it. */
  paths: z.array(z.string()).optional(),
});
export type SecretScope = z.infer<typeof secretScopeSchema>;

/** A credential that a command may use, and cannot read. */
export const secretGrantSchema = z.discriminatedUnion('kind', [
  /** One that the operator added. The scope is as its card showed it. */
  secretScopeSchema.extend({ kind: z.literal('named'), name: z.string() }),
  /** The user's login for one repository and one service. */
  z.object({
    kind: z.literal('git'),
    url: z.string(),
    service: z.enum(['fetch', 'push']),
    /** The push may also rewrite and delete. That is never remembered. */
    forced: z.boolean().optional(),
  }),
  /** Signatures on commits and tags. */
  z.object({ kind: z.literal('sign'), format: z.enum(['openpgp', 'ssh']), key: z.string() }),
  z.object({ kind: z.literal('gh'), host: z.string() }),
  /** A token of `~/.npmrc`. Unless it `writes`, it only downloads. */
  z.object({ kind: z.literal('npm'), registry: z.string(), writes: z.boolean() }),
]);
export type SecretGrant = z.infer<typeof secretGrantSchema>;
export type SecretGrantOf<Kind extends SecretGrant['kind']> = Extract<SecretGrant, { kind: Kind }>;

export function describeSecretScope({ hosts, methods, paths }: SecretScope): string {
  const limits = [methods && `for ${methods.join(', ')}`, paths && `under ${paths.join(', ')}`];
  return [hosts.join(', '), ...limits].filter(Boolean).join(' ');
}

/** A remote with no scheme, user or `.git`. Plain HTTP keeps its scheme, which is worth a look. */
export function shortRemote(url: string): string {
  return url.replace(/^((https|ssh):\/\/)?([^@/]+@)?/, '').replace(/\.git\/?$/, '');
}

/** Completes "it may ...". */
export function describeSecretGrant(grant: SecretGrant): string {
  switch (grant.kind) {
    case 'named':
      return `use the secret ${grant.name} at ${describeSecretScope(grant)}`;
    case 'git': {
      const push = grant.forced ? 'push by force to' : 'push to';
      const verb = grant.service === 'push' ? push : 'fetch from';
      return `${verb} ${shortRemote(grant.url)} with the user's login`;
    }
    case 'sign':
      return `sign commits and tags with the key ${grant.key}`;
    case 'gh':
      return `use the user's gh login at ${grant.host}`;
    case 'npm':
      return `${grant.writes ? 'read and write' : 'read'} ${grant.registry} with the user's token`;
  }
}
