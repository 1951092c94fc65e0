import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { SSH_ALIAS, startSshServer } from '../../../../e2e/testing/ssh-server';
import { gitBackend } from './git-server';
import { type SecretRig, startSecretRig, VALUE } from './secret-rig';

export const SET_UP = `git config --global user.name Me; git config --global user.email me@example.test
  git init -qb main; git commit -q --allow-empty -m one; git commit -q --allow-empty -m two`;

/** Each gives the URL under which the folder's repositories are served, and a part of the secret. */
const TRANSPORTS = {
  async https({ site, sh }: SecretRig, folder: string) {
    const { url, host } = await site(gitBackend(folder, `me:${VALUE}`));
    sh(
      `git config --global credential.helper store; echo https://me:${VALUE}@${host} > ~/.git-credentials`,
    );
    return { base: url, secrets: [VALUE, btoa(`me:${VALUE}`)] };
  },
  async ssh({ scratch, setEnv }: SecretRig, folder: string) {
    const server = await startSshServer(scratch);
    onTestFinished(server.close);
    setEnv({ PATH: `${server.clientBin}:${scratch.env.PATH}` });
    const key = readFileSync(join(scratch.root, 'ssh', 'user_key'), 'utf8');
    return { base: `${SSH_ALIAS}:${folder}`, secrets: [key.split('\n')[4]] };
  },
};

/** A workspace of two commits, whose `origin` is empty. `two.git` beside that has both. */
export async function startWithRemote(transport: keyof typeof TRANSPORTS) {
  const world = await startSecretRig();
  const folder = join(world.scratch.root, 'served');
  const { base, secrets } = await TRANSPORTS[transport](world, folder);
  world.sh(`${SET_UP}; git init -q --bare -b main ${folder}/one.git; git clone -q --bare . ${folder}/two.git
      git remote add origin ${base}/one.git`);
  const served = () => world.sh(`git -C ${folder}/one.git log --all --format=%s`);
  return { ...world, folder, base, secrets, served };
}
