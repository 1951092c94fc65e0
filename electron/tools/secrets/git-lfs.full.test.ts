import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { condaTool } from '../../../build/testing/tools';
import { SSH_ALIAS, startSshServer } from '../../../e2e/testing/ssh-server';
import { makeCertificate } from '../../supervisor/engine/network/testing/certificate';
import { SET_UP } from './testing/git-remote';
import { gitBackend } from './testing/git-server';
import { lfsServer } from './testing/lfs-server';
import { ADDRESS, startSecretRig, VALUE } from './testing/secret-rig';

const SLOW = { timeout: 400_000 };
/** Git LFS uses no proxy for a loopback address. Only the rig's own resolver hears this name. */
const FORGE = 'forge.test';
const LOGIN = btoa(`me:${VALUE}`);
const TOKEN = 'made-up-lfs-token-51c0';

/** A workspace with one LFS file, whose `origin` is empty. */
async function startWithLfs(transport: 'https' | 'ssh') {
  const world = await startSecretRig({ resolver: async () => [ADDRESS] });
  const { scratch, sh } = world;
  const folder = join(scratch.root, 'served');
  const lfs = lfsServer([`Basic ${LOGIN}`, `Bearer ${TOKEN}`], gitBackend(folder, `me:${VALUE}`));
  const certificate = makeCertificate(scratch.root, FORGE);
  const { port, requests } = await world.site(lfs.handler, certificate);
  const site = { host: `${FORGE}:${port}`, url: `https://${FORGE}:${port}`, requests };
  const programs = [await condaTool('git-lfs', '3'), scratch.env.PATH];
  if (transport === 'ssh') {
    const server = await startSshServer(scratch);
    onTestFinished(server.close);
    programs.unshift(server.clientBin);
    const link = {
      href: `${site.url}/one.git/info/lfs`,
      header: { Authorization: `Bearer ${TOKEN}` },
    };
    const script = `#!/bin/sh\necho '${JSON.stringify(link)}'\n`;
    writeFileSync(join(server.remoteBin, 'git-lfs-authenticate'), script, { mode: 0o755 });
  }
  world.setEnv({ PATH: programs.join(':'), SSL_CERT_FILE: certificate.path });
  const remote = `${transport === 'ssh' ? `${SSH_ALIAS}:${folder}` : site.url}/one.git`;
  mkdirSync(folder);
  sh(`${SET_UP}; git init -q --bare -b main ${folder}/one.git; git remote add origin ${remote}
    git config --global credential.helper store; echo https://me:${VALUE}@${site.host} >~/.git-credentials
    git lfs install; git lfs track '*.bin'; echo large >a.bin; git add .; git commit -qm large`);
  return { ...world, remote, site, files: lfs.files };
}

test.for(['https', 'ssh'] as const)(
  'LFS files are pushed and cloned over %s after one card, and no token is seen',
  SLOW,
  async (transport) => {
    const { allowed, remote, files, expectNowhere } = await startWithLfs(transport);
    const traced = 'export GIT_TRACE=1 GIT_CURL_VERBOSE=1 LFS_DEBUG_HTTP=1;';
    const succeeds = async (line: string) => {
      const { result } = await allowed(`${traced} ${line}`, { yield_time_ms: 30_000 });
      const { exit_code, hints = [] } = result;
      expect({ exit_code, hints }, result.text.slice(-3000)).toEqual({ exit_code: 0, hints: [] });
    };
    await succeeds('git push -u origin main');
    expect([...files.values()].map(String)).toEqual(['large\n']);
    await succeeds(`git clone ${remote} copy && cmp a.bin copy/a.bin`);
    expectNowhere(VALUE, LOGIN, TOKEN);
  },
);

test.for(['https', 'ssh'] as const)(
  "a grant to fetch over %s uploads no LFS file, and gets none of another repository's",
  SLOW,
  async (transport) => {
    const { sh, allowed, remote, site, files } = await startWithLfs(transport);
    sh(`git remote add other ${remote.replace('one.git', 'two.git')}
      echo 'git lfs push --all origin; echo "upload $?"
        rm -r .git/lfs/objects; git lfs fetch other main; echo "second $?"' >more.sh`);
    const { result } = await allowed('git fetch; sh more.sh', { yield_time_ms: 30_000 });
    expect(result.output, result.text).toMatch(/upload [1-9][\s\S]*second [1-9]/);
    expect(result.text).toContain('The command may only');
    expect(files.size).toBe(0);
    expect(site.requests.filter(({ url }) => url?.includes('two.git'))).toEqual([]);
  },
);
