import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeCard } from '@shared/display/card-kinds';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SSH_ALIAS, startSshServer } from '../../../e2e/testing/ssh-server';
import { gitBackend } from './testing/git-server';
import { type SecretRig, startSecretRig, VALUE } from './testing/secret-rig';

const SET_UP = `git config --global user.name Me; git config --global user.email me@example.test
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

describe.for(['https', 'ssh'] as const)('over %s', (transport) => {
  async function start() {
    const world = await startSecretRig();
    const folder = join(world.scratch.root, 'served');
    const { base, secrets } = await TRANSPORTS[transport](world, folder);
    world.sh(`${SET_UP}; git init -q --bare -b main ${folder}/one.git; git clone -q --bare . ${folder}/two.git
      git remote add origin ${base}/one.git`);
    const served = () => world.sh(`git -C ${folder}/one.git log --all --format=%s`);
    return { ...world, base, secrets, served };
  }

  test('a push takes one card, is remembered, and cannot rewrite or delete without another', async () => {
    const { rig, sh, allowed, served, uses, secrets, expectNowhere } = await start();
    sh(
      'git config credential.helper "!touch $PWD/asked #"; git config core.sshCommand "touch $PWD/asked"',
    );
    const { card, result } = await allowed('git push -u origin main', {}, 'workspace');
    expect(result, result.text).toMatchObject({ exit_code: 0 });
    expect(describeCard(card).question).toBe('Push to origin?');
    expect(card).toMatchObject({
      push: { sends: '2 commits, to a new branch, main' },
      grants: { network: false },
    });
    expect((await uses(result.execution_id))[0]).toContain("Used the user's");

    sh('git commit -q --allow-empty -m three; test ! -e asked');
    expect((await rig.bash('git push origin main')).exit_code).toBe(0);
    expect(served()).toBe('three\ntwo\none\n');

    sh(`git commit -q --amend --allow-empty -m other
      echo 'env | tee env.txt; git push -f origin main; git push origin :main' > more.sh`);
    const hidden = (await allowed('git push origin main; sh more.sh')).result;
    expect(hidden.text).toContain('It would rewrite refs/heads/main');
    expect(hidden.text).toContain('It would delete refs/heads/main');
    expect(served()).toBe('three\ntwo\none\n');

    const forced = await allowed('git push --force origin main');
    expect(forced.card).toMatchObject({
      remember: undefined,
      push: { sends: '1 commit, to main, which has 1 that this lacks' },
    });
    expect(served()).toBe('other\ntwo\none\n');
    expectNowhere(...secrets);
  });

  test('a grant to fetch cannot push, or reach a second repository', async () => {
    const { sh, base, allowed, served } = await start();
    sh(
      `echo 'git push ${base}/two.git main:new; echo push $?; git clone ${base}/one.git b; echo second $?' > more.sh`,
    );
    const { result } = await allowed(
      `git clone -q ${base}/two.git a && git -C a log --format=%s; sh more.sh`,
    );
    expect(result.output).toMatch(/^two\none\n[\s\S]*push 128\n[\s\S]*second 128\n/);
    expect(result.hints.map(({ kind }) => kind)).toContain('secret');
    expect(served()).toBe('');
  });
});

const KEYS = {
  openpgp: `gpg -q --batch --passphrase '' --quick-generate-key 'Me <me@example.test>' ed25519`,
  ssh: `mkdir ~/.ssh; ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/key; echo "me@example.test $(cat ~/.ssh/key.pub)" > ~/signers
    git config --global user.signingkey '~/.ssh/key'; git config --global gpg.ssh.allowedSignersFile ~/signers`,
};

test.for(['openpgp', 'ssh'] as const)(
  'commits and tags are signed with an %s key, and nothing else is',
  async (format) => {
    const { sh, allowed } = await startSecretRig();
    onTestFinished(() => void sh('gpgconf --kill gpg-agent'));
    sh(
      `${SET_UP}; ${KEYS[format]}; git config --global gpg.format ${format}; echo a letter > letter`,
    );
    const misuse = format === 'ssh' ? '-Y sign -n git letter' : '-bsau me < letter';
    const { result } = await allowed(
      `git commit -qS --allow-empty -m signed && git tag -s v1 -m v1; "$(git config gpg.${format}.program)" ${misuse}`,
    );
    expect(result.output).toBe(
      'Watchdeck: Signing was refused. Only commits and tags are signed.\n',
    );
    expect(
      sh('git verify-commit HEAD 2>&1; git verify-tag v1 2>&1').match(/Good.* signature/g),
    ).toHaveLength(2);
  },
);
